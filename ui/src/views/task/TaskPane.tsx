import { Crosshair, Flag, MessageSquare } from "lucide-react";
import { useState } from "react";
import type { TaskDetail } from "../../api/bindings";
import { useCard, useTask, useTaskChanges } from "../../api/plan";
import { useStatus } from "../../api/project";
import { IconButton } from "../../components/Button";
import { ChangedFiles } from "../../components/ChangedFiles";
import { Pane, Section } from "../../components/layout";
import { Loaded, Notice } from "../../components/states";
import { Tabs } from "../../components/Tabs";
import { TaskBadge, taskLook } from "../../components/TaskBadges";
import { Sentence } from "../../components/text";
import { taskCard } from "../../plan/cards";
import { CardProblems } from "../../plan/Problems";
import { SaveState } from "../../plan/SaveState";
import { closeDetail, useNavigation } from "../../shell/navigation";
import { Controls } from "./Controls";
import { Title } from "./fields";
import { Runs, useCheck } from "./Runs";
import { TaskFields } from "./TaskFields";
import "./pane.css";

export function TaskPane({ id }: { id: string }) {
  const task = useTask({ id });
  const focus = () => useNavigation.setState({ view: "graph", focus: id });
  return (
    <Pane
      label={`Task ${id}`}
      title={
        <>
          <h2 className="truncate soft">Task {id}</h2>
          {task.data && <TaskBadge task={task.data.status} />}
        </>
      }
      actions={
        <>
          <SaveState />
          <IconButton
            icon={Crosshair}
            label="Show its neighbourhood in the graph"
            onClick={focus}
          />
        </>
      }
      onClose={closeDetail}
    >
      <Loaded query={task}>{(detail) => <Body detail={detail} />}</Loaded>
    </Pane>
  );
}

function Body({ detail }: { detail: TaskDetail }) {
  const { task, runs } = detail;
  const [tab, setTab] = useState<"details" | "runs" | "changes">("details");
  const check = useCheck(task.id, () => setTab("runs"));
  const recorded = !!useStatus().data?.initialized;
  // A goal's story is a task too, and stands in no plan that can be edited here.
  const planned = useCard({ card: taskCard(task.id) }).error?.code !== "not_found";
  const tabs = [
    { value: "details", label: "Details" },
    { value: "runs", label: "Attempts", count: runs.length },
    { value: "changes", label: "Files changed" },
  ] as const;
  return (
    <div className="scroll">
      <div className="pane-top stack">
        {planned ? (
          <Title card={taskCard(task.id)} held={task.title} />
        ) : (
          <h2 className="pane-heading">{task.title}</h2>
        )}
        <Standing detail={detail} />
        <Controls detail={detail} check={check} recorded={recorded} planned={planned} />
      </div>
      {recorded && (
        <div className="pane-tabs">
          <Tabs label="About the task" tabs={tabs} value={tab} onChange={setTab} />
        </div>
      )}
      <div className="pane-body">
        {tab === "details" &&
          (planned ? <TaskFields detail={detail} /> : <Story detail={detail} />)}
        {tab === "runs" && <Runs detail={detail} job={check.job} />}
        {tab === "changes" && <Changes task={task.id} />}
      </div>
    </div>
  );
}

/** Where the task stands and why, in plain words. */
function Standing({ detail: { task, status, obstacle, guidance } }: { detail: TaskDetail }) {
  const { meaning } = taskLook(status);
  const blocked = status.state === "blocked";
  return (
    <>
      {meaning && <p className="soft">{meaning}</p>}
      {obstacle && !status.done && (
        <Notice tone={blocked ? "bad" : "neutral"}>
          <Sentence text={obstacle} />
        </Notice>
      )}
      {status.flags.map(({ code, message, holds }) => (
        <Notice key={code} tone={holds ? "bad" : "warn"} icon={Flag}>
          <Sentence text={message} />
          {holds && !status.done && (
            <span className="soft">
              {" "}
              It does not count as done until this is mended or you sign it off.
            </span>
          )}
        </Notice>
      ))}
      <CardProblems card={taskCard(task.id)} />
      {guidance && (
        <Notice tone="accent" icon={MessageSquare}>
          Your guidance: {guidance}
        </Notice>
      )}
    </>
  );
}

function Story({ detail: { task, check, evidence } }: { detail: TaskDetail }) {
  const parts = {
    Check: check,
    "Acceptance criteria": task.criteria.join("\n"),
    Evidence: evidence,
  };
  return Object.entries(parts).map(
    ([title, text]) =>
      text && (
        <Section key={title} title={title}>
          <p className="prose">{text}</p>
        </Section>
      ),
  );
}

function Changes({ task }: { task: string }) {
  return (
    <Loaded query={useTaskChanges({ task })}>
      {(files) =>
        files.length > 0 ? (
          <ChangedFiles files={files} opened={3} />
        ) : (
          <p className="faint">
            No change is on record. What an agent changes after it starts this task shows here.
          </p>
        )
      }
    </Loaded>
  );
}
