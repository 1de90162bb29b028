import type { ProjectStatus } from "../../api/bindings";
import { Card, Item, Line, Section } from "../../components/layout";
import { moscowLabels } from "../../components/moscow";
import { Some } from "../../components/Some";
import { TallyMeter } from "../../components/Tally";
import { TaskBadge } from "../../components/TaskBadges";
import { showFeature, showTask } from "../../shell/navigation";

const AT_FIRST = 13;

/** Progress by feature. Most plans have no features, and show their unfinished tasks instead. */
export function Features({ status: { features, tasks } }: { status: ProjectStatus }) {
  const byTask = features.length === 0 && tasks.length > 0;
  const total = byTask ? tasks.length : features.length;
  return (
    <Section title={byTask ? "Tasks" : "Features"} note={total || null}>
      <Card>
        <Some items={features} atFirst={AT_FIRST}>
          {({ id, title, moscow, tally }) => (
            <Item key={id} onClick={() => showFeature(id)}>
              <span className="grow truncate">{title}</span>
              <span className="meta">{moscow && moscowLabels[moscow]}</span>
              <span className="feature-meter">
                <TallyMeter tally={tally} />
              </span>
              <span className="meta feature-count" title="Proven tasks">
                {tally.total > 0 ? `${tally.proven}/${tally.total}` : "–"}
              </span>
            </Item>
          )}
        </Some>
        {byTask && (
          <Some
            items={tasks.toSorted((a, b) => Number(a.done) - Number(b.done))}
            atFirst={AT_FIRST}
          >
            {(task) => (
              <Item key={task.id} onClick={() => showTask(task.id)}>
                <span className="meta">{task.id}</span>
                <span className="grow truncate">{task.title}</span>
                <TaskBadge task={task} />
              </Item>
            )}
          </Some>
        )}
        {total === 0 && (
          <Line>
            <span className="soft">
              No features yet. Write the vision in the PRD, then add features on the board.
            </span>
          </Line>
        )}
      </Card>
    </Section>
  );
}
