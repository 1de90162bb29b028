import { Plus, Trash2 } from "lucide-react";
import type { CardId, CardPatch } from "../../api/bindings";
import { useCard } from "../../api/plan";
import { useStatus } from "../../api/project";
import { IconButton } from "../../components/Button";
import { count } from "../../components/format";
import { Pane, Section } from "../../components/layout";
import { Loaded } from "../../components/states";
import { TallyMeter } from "../../components/Tally";
import { newCard } from "../../plan/NewCard";
import { CardProblems } from "../../plan/Problems";
import { SaveState } from "../../plan/SaveState";
import { closeDetail } from "../../shell/navigation";
import { Criteria, OtherFields, Priority, Prose, Rank, Title } from "./fields";
import { CardList, Dependencies } from "./relations";
import { useRemoval } from "./removal";
import "./pane.css";

export function FeaturePane({ id }: { id: string }) {
  const card: CardId = { kind: "feature", id };
  const removal = useRemoval(card);
  return (
    <Pane
      label={`Feature ${id}`}
      title={<h2 className="truncate soft">Feature {id}</h2>}
      actions={
        <>
          <SaveState />
          <IconButton icon={Trash2} label="Remove feature" onClick={removal.start} />
        </>
      }
      onClose={closeDetail}
    >
      <Loaded query={useCard({ card })}>
        {({ fields }) => <Body card={card} fields={fields} />}
      </Loaded>
      {removal.dialog}
    </Pane>
  );
}

function Body({ card, fields }: { card: CardId; fields: CardPatch }) {
  const status = useStatus().data;
  const tally = status?.features.find(({ id }) => id === card.id)?.tally;
  const tasks = status?.tasks.filter(({ feature }) => feature === card.id) ?? [];
  return (
    <div className="scroll">
      <div className="pane-top stack">
        <Title card={card} held={fields.title ?? ""} />
        {!!tally?.total && (
          <div className="row">
            <span className="grow">
              <TallyMeter tally={tally} />
            </span>
            <span className="meta">
              {tally.proven} of {count(tally.total, "task")} proven
            </span>
          </div>
        )}
        <CardProblems card={card} />
      </div>
      <div className="pane-body">
        <div>
          <Priority card={card} held={fields.moscow ?? null} />
          <Rank card={card} held={fields.rank ?? null} />
        </div>
        <Prose
          card={card}
          field="description"
          label="Description"
          prompt="What it lets a user do"
          held={fields.description ?? ""}
        />
        <Criteria card={card} held={fields.criteria ?? []} />
        <Section title="Tasks" note={tasks.length || null}>
          <div>
            <CardList kind="task" ids={tasks.map(({ id }) => id)} />
            <button
              type="button"
              className="add row"
              onClick={() => newCard("task", { feature: card.id })}
            >
              <Plus /> Add a task
            </button>
          </div>
        </Section>
        <Dependencies card={card} ids={fields.depends_on ?? []} />
        <OtherFields card={card} />
      </div>
    </div>
  );
}
