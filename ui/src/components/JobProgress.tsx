import { LoaderCircle } from "lucide-react";
import type { Job } from "../api/jobs";
import { Button } from "./Button";
import { Meter } from "./Meter";

/** Where a long job is, with a way to stop it. Nothing once it has ended. */
export function JobProgress({ job, label }: { job: Job; label: string }) {
  if (!job.running) return null;
  const { done = 0, total = 0 } = job.count ?? {};
  return (
    <div className="row" role="status">
      <LoaderCircle className="spin faint" />
      <span className="soft truncate">{job.count?.label ?? label}</span>
      <div className="grow">
        {total > 0 && (
          <Meter
            label={`${done} of ${total}`}
            total={total}
            shares={[{ amount: done, fill: "--accent-solid" }]}
          />
        )}
      </div>
      {done > 0 && <span className="meta">{total > 0 ? `${done} of ${total}` : done}</span>}
      <Button variant="ghost" onClick={job.cancel}>
        Stop
      </Button>
    </div>
  );
}
