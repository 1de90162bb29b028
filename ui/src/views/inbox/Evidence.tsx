// What the lead needs in order to decide a request.

import { CircleSlash, Pencil } from "lucide-react";
import type { CheckRun, ProjectRequest, TaskName } from "../../api/bindings";
import { useAction } from "../../api/hooks";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { count, duration } from "../../components/format";
import { Card, Item, Line, Section } from "../../components/layout";
import { Output } from "../../components/text";
import { announce } from "../../components/toast";
import { openProject } from "../../shell/connect";
import { showTask, showView, useNavigation } from "../../shell/navigation";
import { requestKey } from "./requests";

export function Evidence({ request }: { request: ProjectRequest }) {
  return (
    <>
      <Subject request={request} />
      {request.run && <LatestRun run={request.run} />}
    </>
  );
}

function Subject({ request }: { request: ProjectRequest }) {
  const { subject } = request;
  switch (subject.kind) {
    case "blocked":
      return <BlockedTask request={request} task={subject.task} attempts={subject.attempts} />;
    case "signoff":
      return (
        <Section title={count(subject.tasks.length, "task")}>
          <Card>
            {subject.tasks.map((task) => (
              <Item key={task.id} onClick={() => openTask(request, task)}>
                <span className="meta">{task.id}</span>
                <span className="grow truncate">{task.title}</span>
              </Item>
            ))}
          </Card>
        </Section>
      );
  }
}

/** The pane shows tasks of the open project, so this may switch project first. */
async function openTask(request: ProjectRequest, task: TaskName) {
  if (request.root !== useNavigation.getState().root) await openProject(request.root);
  showView("inbox", requestKey(request));
  showTask(task.id);
}

function BlockedTask({
  request,
  task,
  attempts,
}: {
  request: ProjectRequest;
  task: TaskName;
  attempts: number;
}) {
  const skip = useAction("skip_task", {
    root: request.root,
    onSuccess: () => announce(`Task ${task.id} is skipped.`),
  });
  return (
    <Section title="Task" note={attempts > 0 && count(attempts, "failed attempt")}>
      <Card>
        <Line>
          <span className="meta">{task.id}</span>
          <span className="grow">{task.title}</span>
        </Line>
      </Card>
      {request.state === "open" && (
        <div className="row">
          <Button icon={Pencil} onClick={() => openTask(request, task)}>
            Edit the task
          </Button>
          <Button
            icon={CircleSlash}
            busy={skip.isPending}
            onClick={() => skip.mutate({ task: task.id })}
          >
            Skip it
          </Button>
        </div>
      )}
    </Section>
  );
}

function LatestRun({ run }: { run: CheckRun }) {
  const result = run.failure ? (
    <Badge tone="bad">{run.exit_code === null ? "Timed out" : `Exit ${run.exit_code}`}</Badge>
  ) : (
    <Badge tone="good">Passed</Badge>
  );
  return (
    <Section title="Latest run of its check" note={duration(run.milliseconds)} actions={result}>
      <Output text={`$ ${run.check}\n${run.output}`} />
    </Section>
  );
}
