// What the lead needs in order to decide a request.

import { CircleSlash, Pencil, Undo2 } from "lucide-react";
import { useState } from "react";
import type { CheckRun, ProjectRequest, TaskName } from "../../api/bindings";
import { useAction } from "../../api/hooks";
import { useTaskChanges } from "../../api/plan";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ChangedFiles, filesOf } from "../../components/ChangedFiles";
import { count, duration } from "../../components/format";
import { Card, Item, Line, Section } from "../../components/layout";
import { Some } from "../../components/Some";
import { ErrorNotice, Notice } from "../../components/states";
import { Output } from "../../components/text";
import { announce } from "../../components/toast";
import { FieldChanges, PlanChanges } from "../../plan/Changes";
import { showTask } from "../../shell/navigation";
import { useComparison } from "../backups/Comparison";
import { Consequences, RestoreDialog, RestoreFiles, usePreview } from "../backups/RestoreDialog";
import { enterProject } from "./enter";

type Props = { request: ProjectRequest };

export function Evidence({ request }: Props) {
  const { subject, run, task } = request;
  switch (subject.kind) {
    case "blocked":
    case "signoff":
      return (
        <>
          {subject.kind === "blocked" ? (
            request.state === "open" && <OtherWays request={request} task={subject.task} />
          ) : (
            <Tasks request={request} tasks={subject.tasks} />
          )}
          {run && <LatestRun run={run} />}
          {task && <Work request={request} task={task} />}
        </>
      );
    case "goalpost":
      return (
        <Section title="Before and after">
          <PlanChanges changes={subject.changes} />
        </Section>
      );
    case "settings":
      return (
        <Section title="Before and after">
          <Card>
            <FieldChanges fields={subject.fields} />
          </Card>
        </Section>
      );
    case "command":
      return (
        <Section title="The command" note={`in ${subject.folder || "the project's folder"}`}>
          <pre className="output prose">{subject.command}</pre>
          {subject.shortened && <Notice>This is only the start of a very long command.</Notice>}
        </Section>
      );
    case "path":
      return (
        <Section title="It wants to write">
          <Card>
            <Some items={subject.paths} atFirst={20}>
              {(path) => (
                <Line key={path}>
                  <code className="prose">{path}</code>
                </Line>
              )}
            </Some>
          </Card>
        </Section>
      );
    case "slipped":
      return <Slip root={request.root} {...subject} />;
    case "rollback":
      return request.state === "open" && <Rollback root={request.root} task={subject.task.id} />;
  }
}

async function openTask(request: ProjectRequest, task: TaskName) {
  if (await enterProject(request)) showTask(task.id);
}

function Tasks({ request, tasks }: Props & { tasks: TaskName[] }) {
  const [only] = tasks;
  if (only && tasks.length === 1) {
    return (
      <div>
        <Button onClick={() => openTask(request, only)}>Open task {only.id}</Button>
      </div>
    );
  }
  return (
    <Section title={count(tasks.length, "task")}>
      <Card>
        <Some items={tasks} atFirst={20}>
          {(task) => (
            <Item key={task.id} onClick={() => openTask(request, task)}>
              <span className="meta">{task.id}</span>
              <span className="grow truncate">{task.title}</span>
            </Item>
          )}
        </Some>
      </Card>
    </Section>
  );
}

/** What can be done about a blocked task besides answering. */
function OtherWays({ request, task }: Props & { task: TaskName }) {
  const { root } = request;
  const [rollingBack, setRollingBack] = useState(false);
  const changed = useTaskChanges({ task: task.id }, { root }).data?.length;
  const skip = useAction("skip_task", {
    root,
    onSuccess: () => announce(`Task ${task.id} is skipped.`),
  });
  return (
    <div className="row wrap">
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
      <Button
        icon={Undo2}
        disabled={!changed}
        title={changed ? undefined : "It has changed no file."}
        onClick={() => setRollingBack(true)}
      >
        Roll it back…
      </Button>
      {rollingBack && (
        <RestoreDialog
          root={root}
          request={{ kind: "task", task: task.id }}
          onClose={() => setRollingBack(false)}
        />
      )}
    </div>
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
      <code className="soft prose">{run.check}</code>
      <Output text={run.output} />
    </Section>
  );
}

function Work({ request: { root }, task }: Props & { task: string }) {
  const files = useTaskChanges({ task }, { root }).data;
  if (!files?.length) return null;
  return (
    <Section title="Files that it changed" note={files.length}>
      <ChangedFiles root={root} files={files} opened={files.length <= 3 ? 3 : 0} />
    </Section>
  );
}

type SlipProps = { root: string; paths: string[]; before: string; after: string };

function Slip({ root, paths, before, after }: SlipProps) {
  const { data, error } = useComparison({ before, after }, { root });
  const named = new Set(paths);
  return (
    <Section title="What it changed">
      <ErrorNotice error={error} />
      {data && (
        <ChangedFiles
          root={root}
          files={filesOf(data).filter(({ path }) => named.has(path))}
          opened={3}
        />
      )}
    </Section>
  );
}

function Rollback({ root, task }: { root: string; task: string }) {
  const { data, error } = usePreview({ request: { kind: "task", task } }, { root });
  if (!data) return <ErrorNotice error={error} />;
  return (
    <>
      <Consequences outcome={data} />
      <RestoreFiles outcome={data} />
    </>
  );
}
