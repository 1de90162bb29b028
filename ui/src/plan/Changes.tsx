// What differs between two versions of a plan, by card and field.

import type { FieldChange, PlanChange } from "../api/bindings";
import { Badge } from "../components/Badge";
import { changeLooks } from "../components/files";
import { Some } from "../components/Some";
import { nameOf } from "./cards";
import { labelOf, sharedEnds } from "./values";
import "./Changes.css";

const looks = { ...changeLooks, changed: changeLooks.modified };

export function PlanChanges({ changes }: { changes: PlanChange[] }) {
  return (
    <div className="stack">
      <Some items={changes} atFirst={30}>
        {({ card, title, kind, fields }) => (
          <div className="card" key={`${kind} ${card && nameOf(card)}`}>
            <header className="item row change-head">
              {card && (
                <span className="meta truncate">
                  {labelOf(card.kind)} {card.id}
                </span>
              )}
              <strong className="grow truncate">{card ? title : "The document"}</strong>
              <Badge tone={looks[kind].tone}>{looks[kind].label}</Badge>
            </header>
            <FieldChanges fields={fields} />
          </div>
        )}
      </Some>
    </div>
  );
}

export function FieldChanges({ fields }: { fields: FieldChange[] }) {
  return (
    <dl className="field-changes">
      {fields.map(({ field, before, after }) => (
        <div key={field}>
          <dt title={field}>{inWords(field)}</dt>
          <dd>
            {before !== null && <Side tag="del" text={before} other={after} />}
            {after !== null && <Side tag="ins" text={after} other={before} />}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** `vision.target_users[0].persona` as `Target users 1, persona`. */
function inWords(path: string) {
  const steps = path.replace(/\[(\d+)\]/g, (_, index) => ` ${Number(index) + 1}`).split(".");
  return labelOf(steps.slice(-2).join(", ")) || "Everything";
}

/** One version of a value, with the words that the other lacks marked. */
function Side({
  tag: Tag,
  text,
  other,
}: {
  tag: "del" | "ins";
  text: string;
  other: string | null;
}) {
  const words = text.split(/(\s+)/);
  const [start, end] = sharedEnds(words, other?.split(/(\s+)/) ?? []);
  const part = (from: number, to?: number) => words.slice(from, to).join("");
  return (
    <Tag className="prose" data-tone={Tag === "del" ? "bad" : "good"}>
      {start + end === 0 ? (
        text
      ) : (
        <>
          {part(0, start)}
          <mark>{part(start, words.length - end)}</mark>
          {part(words.length - end)}
        </>
      )}
    </Tag>
  );
}
