// What changed in a plan, by card and field and not by line.

import type { FieldChange, PlanChange } from "../api/bindings";
import { Badge } from "./Badge";
import { Card, Line } from "./layout";
import { Some } from "./Some";
import "./PlanChanges.css";

const kinds = {
  added: { label: "Added", tone: "good" },
  removed: { label: "Removed", tone: "bad" },
  changed: { label: "Changed", tone: "warn" },
} as const;

export function PlanChanges({ changes }: { changes: PlanChange[] }) {
  return (
    <Card>
      <Some items={changes} atFirst={30}>
        {({ card, title, kind, fields }) => (
          <div key={`${card?.kind} ${card?.id} ${title}`} className="plan-change">
            <Line>
              {card && (
                <span className="meta">
                  {card.kind === "task" ? "Task" : "Feature"} {card.id}
                </span>
              )}
              <strong className="grow truncate">{title}</strong>
              <Badge tone={kinds[kind].tone}>{kinds[kind].label}</Badge>
            </Line>
            <FieldChanges fields={fields} />
          </div>
        )}
      </Some>
    </Card>
  );
}

export function FieldChanges({ fields }: { fields: FieldChange[] }) {
  return (
    <dl className="field-changes">
      {fields.map(({ field, before, after }) => (
        <div key={field}>
          <dt>{field.replaceAll("_", " ")}</dt>
          <dd className="prose">
            {before !== null && <del>{before}</del>}
            {after !== null && <ins>{after}</ins>}
          </dd>
        </div>
      ))}
    </dl>
  );
}
