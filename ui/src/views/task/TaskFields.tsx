import type { TaskDetail } from "../../api/bindings";
import { useHeldUp } from "../../api/plan";
import { useStatus } from "../../api/project";
import { count } from "../../components/format";
import { Section } from "../../components/layout";
import { moscowLabel } from "../../components/moscow";
import { Code } from "../../components/text";
import { taskCard } from "../../plan/cards";
import { FeatureSelect } from "../../plan/selects";
import { TextEditor } from "../../plan/ValueEditor";
import { CardField, Criteria, OtherFields, Priority, Property, Prose, Rank } from "./fields";
import { CardList, Dependencies } from "./relations";

export function TaskFields({
  detail: { task, status, check, dependents },
}: {
  detail: TaskDetail;
}) {
  const card = taskCard(task.id);
  const hasFeatures = !!useStatus().data?.features.length;
  const blocked = status.state === "blocked";
  const heldUp = useHeldUp({ task: task.id }, { enabled: blocked }).data;
  const waiting = (blocked && heldUp) || dependents.map(({ id }) => id);
  return (
    <>
      <div>
        {(hasFeatures || task.feature) && (
          <Property label="Feature">
            <CardField card={card} field="feature" label="Feature" held={task.feature ?? ""}>
              {({ label, value, onChange }) => (
                <FeatureSelect aria-label={label} value={String(value)} onChange={onChange} />
              )}
            </CardField>
          </Property>
        )}
        {status.moscow === task.moscow ? (
          <Priority card={card} held={task.moscow} />
        ) : (
          <Property label="Priority">
            <p>
              {moscowLabel(status.moscow)} <span className="faint">as its feature</span>
            </p>
          </Property>
        )}
        <Rank card={card} held={task.rank} />
        <Property label="Type">
          <CardField card={card} field="kind" label="Type" held={task.kind}>
            {(editor) => <TextEditor oneLine placeholder="None" {...editor} />}
          </CardField>
        </Property>
      </div>
      <Section title="Check">
        <div className="pane-check">
          <CardField card={card} field="check" label="Check" held={task.check ?? ""}>
            {(editor) => (
              <TextEditor command placeholder="A command that fails until it is done" {...editor} />
            )}
          </CardField>
        </div>
        {check && check !== task.check && (
          <p className="faint">
            {task.check
              ? "Until you accept that change, it is judged by"
              : "With none of its own, it is judged by"}{" "}
            <Code>{check}</Code>
          </p>
        )}
      </Section>
      <Prose
        card={card}
        field="description"
        label="Description"
        prompt="What is to be done"
        held={task.description}
      />
      <Criteria card={card} held={task.criteria} />
      <Dependencies card={card} ids={task.depends_on} />
      {waiting.length > 0 && (
        <Section title={blocked ? "Holds up" : "Needed by"} note={count(waiting.length, "task")}>
          <CardList kind="task" ids={waiting} />
        </Section>
      )}
      <Prose
        card={card}
        field="context"
        label="Context"
        prompt="Hints for whoever does it"
        held={task.context}
      />
      <OtherFields card={card} />
    </>
  );
}
