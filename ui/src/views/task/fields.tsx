// The editors that a task's pane and a feature's share.

import type { ReactNode } from "react";
import type { CardId, CardPatch, Moscow } from "../../api/bindings";
import { useCard } from "../../api/plan";
import { Section } from "../../components/layout";
import { nameOf } from "../../plan/cards";
import { ListEditor } from "../../plan/ListEditor";
import { type Change, PlaceEditor } from "../../plan/PlaceEditor";
import { PrioritySelect } from "../../plan/selects";
import { NumberEditor, TextEditor, ValueEditor } from "../../plan/ValueEditor";
import { type Json, labelOf } from "../../plan/values";

type Held<T> = { card: CardId; held: T };

type FieldProps = Held<Json> & {
  field: keyof CardPatch;
  label: string;
  children: (props: { label: string; value: Json; onChange: Change }) => ReactNode;
};

export function CardField({ card, field, label, held, children }: FieldProps) {
  return (
    <PlaceEditor
      place={{ at: "field", card, field }}
      label={`the ${label.toLowerCase()} of ${nameOf(card)}`}
      held={held}
    >
      {(value, onChange) => children({ label, value, onChange })}
    </PlaceEditor>
  );
}

export function Title(props: Held<string>) {
  return (
    <div className="pane-title">
      <CardField field="title" label="Title" {...props}>
        {(editor) => <TextEditor oneLine {...editor} />}
      </CardField>
    </div>
  );
}

type ProseProps = Held<string> & { field: keyof CardPatch; label: string; prompt: string };

export function Prose({ prompt, ...props }: ProseProps) {
  return (
    <Section title={props.label}>
      <CardField {...props}>
        {(editor) => <TextEditor placeholder={prompt} {...editor} />}
      </CardField>
    </Section>
  );
}

export function Criteria(props: Held<string[]>) {
  return (
    <Section title="Acceptance criteria">
      <CardField field="criteria" label="Criteria" {...props}>
        {(editor) => (
          <ListEditor {...editor} value={editor.value as Json[]} blank="" add="Add a criterion" />
        )}
      </CardField>
    </Section>
  );
}

/** One line of a list of short values. */
export const Property = ({ label, children }: { label: string; children: ReactNode }) => (
  <div className="property">
    <span className="truncate">{label}</span>
    {children}
  </div>
);

export function Priority(props: Held<Moscow | null>) {
  return (
    <Property label="Priority">
      <CardField field="moscow" label="Priority" {...props}>
        {({ label, value, onChange }) => (
          <PrioritySelect aria-label={label} value={value as Moscow | null} onChange={onChange} />
        )}
      </CardField>
    </Property>
  );
}

export function Rank(props: Held<number | null>) {
  return (
    <Property label="Rank">
      <CardField field="rank" label="Rank" {...props}>
        {(editor) => <NumberEditor optional placeholder="None. Lower goes first" {...editor} />}
      </CardField>
    </Property>
  );
}

/** Whatever else the file keeps on the card. */
export function OtherFields({ card }: { card: CardId }) {
  const others = useCard({ card }).data?.others ?? [];
  if (others.length === 0) return null;
  return (
    <Section title="Other fields">
      <div>
        {others.map(([key, held]) => (
          <Property key={key} label={labelOf(key)}>
            <PlaceEditor
              place={{ at: "path", within: card, path: [key] }}
              label={`${key} of ${nameOf(card)}`}
              held={held}
            >
              {(value, onChange) => (
                <ValueEditor
                  label={labelOf(key)}
                  placeholder="Empty"
                  value={value}
                  onChange={onChange}
                />
              )}
            </PlaceEditor>
          </Property>
        ))}
      </div>
    </Section>
  );
}
