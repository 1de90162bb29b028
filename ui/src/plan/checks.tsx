// Running checks from the window. They run outside any sandbox, so a command is shown before its first run.

import { RefreshCw, X } from "lucide-react";
import { create } from "zustand";
import type { VerifiedAll } from "../api/bindings";
import { call } from "../api/client";
import { useJob } from "../api/jobs";
import { useStatus } from "../api/project";
import { Button, IconButton } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { count } from "../components/format";
import { JobProgress } from "../components/JobProgress";
import { Notice } from "../components/states";
import { announce, announceError } from "../components/toast";
import { showTask } from "../shell/navigation";
import { saveAll } from "./drafts";
import { openRoot } from "./saving";
import "./editors.css";

type Run = (shown: string[]) => void;

const MOST_NAMED = 6;
const useUnseen = create<{ commands: string[]; run: Run } | null>(() => null);
/** The tasks that the last "Re-verify all" found failing, by project. */
const useFailed = create<Record<string, string[]>>(() => ({}));

/** Calls `run` once the lead has seen the check of `task`, or else all checks. */
export async function onceSeen(task: string | null, run: Run) {
  await saveAll();
  await call("unseen_checks", { task }).then(
    (commands) => (commands.length > 0 ? useUnseen.setState({ commands, run }, true) : run([])),
    announceError,
  );
}

/** What would hide or reorder part of a command is spelled out. */
const visible = (command: string) =>
  command.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}]/gu,
    (one) => `\\u{${one.codePointAt(0)?.toString(16)}}`,
  );

export function UnseenCommands() {
  const unseen = useUnseen();
  if (!unseen) return null;
  const { commands } = unseen;
  const close = () => useUnseen.setState(null, true);
  const run = () => {
    close();
    unseen.run(commands);
  };
  return (
    <Dialog
      title={
        commands.length === 1
          ? "Run this command?"
          : `Run these ${count(commands.length, "command")}?`
      }
      description="A check comes from the plan, which an agent can write. It runs as you, in the project's folder, outside any sandbox. You are asked once for each command."
      action={{ label: "Run", run }}
      onClose={close}
    >
      <ul className="card commands">
        {commands.map((command) => (
          <li key={command} className="mono prose">
            {visible(command)}
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

export function useReverify() {
  const root = openRoot();
  function report({ tasks, failed, unchecked }: VerifiedAll) {
    useFailed.setState({ [root]: failed });
    if (failed.length > 0) return;
    const left =
      unchecked.length > 0 ? ` Left out, with no check: ${count(unchecked.length, "task")}.` : "";
    announce(
      (tasks.length > 0
        ? `Re-verified ${count(tasks.length, "task")}. Nothing failed.`
        : "No passed task has a check to run.") + left,
    );
  }
  const job = useJob("recheck_all", { onSuccess: report });
  return { job, start: () => onceSeen(null, (shown) => job.start({ shown })) };
}

export function ReverifyButton() {
  const { job, start } = useReverify();
  const status = useStatus().data;
  if (!status?.initialized || status.tasks.every(({ proof }) => proof === "none")) return null;
  return (
    <Button
      icon={RefreshCw}
      busy={job.running}
      aria-label="Re-verify all"
      title="Run the check of every passed task again"
      onClick={start}
    >
      <span className="roomy">Re-verify all</span>
    </Button>
  );
}

/** Above every view while all checks run, and afterwards if some failed. */
export function ReverifyBanner() {
  const { job } = useReverify();
  const failed = useFailed((all) => all[openRoot()]) ?? [];
  if (job.running)
    return (
      <div className="notice" data-tone="accent">
        <JobProgress job={job} label="Re-verifying" />
      </div>
    );
  if (failed.length === 0) return null;
  const dismiss = () => useFailed.setState({ [openRoot()]: [] });
  return (
    <Notice tone="bad" actions={<IconButton icon={X} label="Dismiss" onClick={dismiss} />}>
      <div className="row wrap">
        {count(failed.length, "task")} did not pass again:
        {failed.slice(0, MOST_NAMED).map((id) => (
          <Button key={id} onClick={() => showTask(id)}>
            Task {id}
          </Button>
        ))}
        {failed.length > MOST_NAMED && `and ${failed.length - MOST_NAMED} more`}
      </div>
    </Notice>
  );
}
