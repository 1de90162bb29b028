// Every run of a task's check, and the one that is under way.

import { ChevronRight, CircleCheck, CircleX } from "lucide-react";
import { useState } from "react";
import type { CheckFailure, CheckRun, RunPurpose, TaskDetail } from "../../api/bindings";
import { type Job, useJob } from "../../api/jobs";
import { type Look, LookIcon } from "../../components/Badge";
import { duration } from "../../components/format";
import { JobProgress } from "../../components/JobProgress";
import { Card, Item } from "../../components/layout";
import { Output, TimeAgo } from "../../components/text";
import { onceSeen } from "../../plan/checks";

export type Check = { job: Job; start: () => void };

export function useCheck(task: string, onStart: () => void): Check {
  const job = useJob("recheck", { subject: task });
  const start = () =>
    onceSeen(task, (shown) => {
      onStart();
      job.start({ task, shown });
    });
  return { job, start };
}

const failures: Record<CheckFailure, string> = {
  syntax_error: "Syntax error",
  missing_file: "A file is missing",
  test_failure: "Failed",
  permission_denied: "Permission denied",
  not_permitted: "Not allowed to start",
  timed_out: "Timed out",
};

const purposes: Record<RunPurpose, string> = {
  baseline: "before the work",
  attempt: "an attempt",
  recheck: "a recheck",
};

function lookOf({ failure, purpose }: CheckRun): Look {
  if (!failure) return { label: "Passed", icon: CircleCheck, tone: "good" };
  // Failing before the work is what a good check does.
  return {
    label: failures[failure],
    icon: CircleX,
    tone: purpose === "baseline" ? "neutral" : "bad",
  };
}

export function Runs({
  detail: { runs, status, max_attempts, check },
  job,
}: {
  detail: TaskDetail;
  job: Job;
}) {
  return (
    <div className="stack">
      {job.running && (
        <>
          <JobProgress job={job} label="Running its check" />
          <Output label="Live output" text={`$ ${check}\n${job.output}`} />
        </>
      )}
      {status.attempts > 0 && (
        <p className="soft">
          {status.attempts} of {max_attempts} attempts used.
        </p>
      )}
      {runs.length > 0 ? (
        <Card>
          {runs.map((run, at) => (
            <Run key={`${run.at} ${run.purpose}`} run={run} latest={at === 0 && !job.running} />
          ))}
        </Card>
      ) : (
        !job.running && (
          <p className="faint">
            {check
              ? "Its check has not been run yet."
              : "It has no check. Give it one under Details."}
          </p>
        )
      )}
    </div>
  );
}

function Run({ run, latest }: { run: CheckRun; latest: boolean }) {
  const [chosen, setOpen] = useState<boolean>();
  const open = chosen ?? latest;
  const look = lookOf(run);
  return (
    <div className="run">
      <Item aria-expanded={open} onClick={() => setOpen(!open)}>
        <LookIcon look={look} />
        <span className="grow truncate">
          {look.label}{" "}
          <span className="meta">
            · {run.by === "lead" ? "You" : "Agent"}, {purposes[run.purpose]}
          </span>
        </span>
        <span className="meta">
          <TimeAgo time={run.at} />
        </span>
        <ChevronRight className="faint" />
      </Item>
      {open && (
        <div className="stack">
          <Output text={`$ ${run.check}\n${run.output}`} />
          <p className="faint prose">
            {run.exit_code === null ? "Stopped" : `Exit ${run.exit_code}`} after{" "}
            {duration(run.milliseconds)}.
            {run.changed.length > 0 && ` Changed while it ran: ${run.changed.join(", ")}.`}
          </p>
        </div>
      )}
    </div>
  );
}
