import { Check, Pause } from "lucide-react";
import type { Phase, ProjectStatus } from "../../api/bindings";
import { Card, Item } from "../../components/layout";
import { TaskIcon } from "../../components/TaskBadges";
import { Sentence } from "../../components/text";
import { useAgent } from "../../shell/AgentPresence";
import { showTask, showView } from "../../shell/navigation";
import type { ViewId } from "..";

const steps = ["Vision", "Features", "Tasks", "Loop"];

/** The step that each phase is on, past the last when complete, and the view for its next step. */
const phases: Record<Phase, [number, ViewId]> = {
  needs_context: [0, "prd"],
  needs_features: [1, "board"],
  needs_tasks: [2, "board"],
  ready_for_execution: [3, "runner"],
  in_progress: [3, "runner"],
  blocked: [3, "inbox"],
  completed: [4, "graph"],
};

export function PhaseTrack({ status }: { status: ProjectStatus }) {
  const [at, view] = phases[status.phase];
  const agent = useAgent();
  const stuck = status.phase === "blocked";
  const task = status.tasks.find(({ id }) => id === (status.current ?? status.next));
  return (
    <Card>
      <div className="phase">
        <ol className="row" aria-label="Phase">
          {steps.map((step, index) => (
            <li
              key={step}
              className="row"
              aria-current={index === at ? "step" : undefined}
              data-tone={index < at ? "good" : index > at ? "neutral" : stuck ? "bad" : "accent"}
            >
              <span>
                {index < at ? (
                  <Check aria-label="Done" />
                ) : index === at && stuck ? (
                  <Pause aria-label="Blocked" />
                ) : (
                  index + 1
                )}
              </span>
              {step}
            </li>
          ))}
        </ol>
      </div>
      <Item onClick={() => showView(view)}>
        <span className="meta phase-label">Next step</span>
        <span className="grow">
          <Sentence text={status.advice.replace(/\/p0g-\w+/g, "`$&`")} />
        </span>
      </Item>
      {task && (
        <Item onClick={() => showTask(task.id)}>
          <span className="meta phase-label">{status.current ? "Under way" : "Next task"}</span>
          <TaskIcon task={task} />
          <span className="grow truncate">{task.title}</span>
          <span className="meta">{task.id}</span>
        </Item>
      )}
      {agent && (
        <Item onClick={() => showView(agent.view)}>
          <span className="meta phase-label">Now</span>
          <span className="light" data-tone={agent.tone} />
          <span className="grow truncate">{agent.brief}</span>
          <span className="meta">{agent.detail}</span>
        </Item>
      )}
    </Card>
  );
}
