// The store that holds the backups: its size, its health, and what it leaves out.

import { ShieldCheck, Upload } from "lucide-react";
import { useState } from "react";
import type { BackupUsage, BackupVerification, LeftOut } from "../../api/bindings";
import { query } from "../../api/hooks";
import { useJob } from "../../api/jobs";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { FilePath } from "../../components/files";
import { bytes, count, dateAndTime } from "../../components/format";
import { JobProgress } from "../../components/JobProgress";
import { Card, Line, Section, Sheet } from "../../components/layout";
import { Meter } from "../../components/Meter";
import { Some } from "../../components/Some";
import { Loaded, Notice } from "../../components/states";
import { announce } from "../../components/toast";
import { showView } from "../../shell/navigation";

const useUsage = query("backup_usage", ["backups", "setup"]);
const useLeftOut = query("left_out", ["setup"], { volatile: true });

const reasons: Record<LeftOut["reason"], string> = {
  ignored: "Named by an ignore file",
  dependencies: "Dependencies or a cache",
  excluded: "Named by backup.exclude",
  repository: "Git's own data",
  own: "Ballast's own state",
  too_large: "Larger than backup.max_file_mb",
  too_deep: "Nested too deeply",
  unreadable: "Cannot be read",
  special: "Not an ordinary file",
};

export function Storage() {
  return (
    <Sheet>
      <Loaded query={useUsage()}>{(usage) => <DiskUse usage={usage} />}</Loaded>
      <Integrity />
      <Archives />
      <Section title="Left out" note="No backup holds these">
        <Loaded query={useLeftOut()}>
          {(paths) => (
            <Card>
              <Some items={paths} atFirst={30}>
                {({ path, is_folder, reason }) => (
                  <Line key={path}>
                    <span className="grow truncate">{is_folder ? `${path}/` : path}</span>
                    <span className="meta">{reasons[reason]}</span>
                  </Line>
                )}
              </Some>
              {paths.length === 0 && <Line>Nothing is left out.</Line>}
            </Card>
          )}
        </Loaded>
      </Section>
    </Sheet>
  );
}

function DiskUse({ usage }: { usage: BackupUsage }) {
  const prune = useJob("prune_backups", {
    onSuccess: ({ removed, freed_bytes }) =>
      announce(`Removed ${count(removed, "backup")} and freed ${bytes(freed_bytes)}.`),
  });
  const used = `${bytes(usage.bytes)} of at most ${bytes(usage.limit_bytes)}`;
  return (
    <Section title="Disk use">
      {usage.gap_since && (
        <Notice>Changes since {dateAndTime(usage.gap_since)} have no backup yet.</Notice>
      )}
      <Card>
        <div className="stack storage-use">
          <p>
            <strong>{count(usage.backups, "backup")}</strong>{" "}
            <span className="soft">in {used}</span>
          </p>
          <Meter
            label={used}
            total={usage.limit_bytes}
            shares={[
              { amount: Math.max(usage.bytes, usage.limit_bytes / 200), fill: "--accent-solid" },
            ]}
          />
          <JobProgress job={prune} label="Thinning out" />
        </div>
        <Line>
          <span className="grow soft">
            Older steps thin out by themselves. Those of tasks and features are kept while there is
            room, and named ones always.
          </span>
          <Button busy={prune.running} onClick={() => prune.start()}>
            Thin out now
          </Button>
        </Line>
      </Card>
    </Section>
  );
}

function Integrity() {
  const [result, setResult] = useState<BackupVerification>();
  const verify = useJob("verify_backups", { onSuccess: setResult });
  return (
    <Section title="Integrity">
      <Card>
        <Line>
          <span className="grow soft">
            Reads every backup back, and mends damage from the project's own files where it can.
          </span>
          <Button icon={ShieldCheck} busy={verify.running} onClick={() => verify.start()}>
            Verify
          </Button>
        </Line>
        <Some items={result?.damaged ?? []} atFirst={30}>
          {({ path, backups, mended }) => (
            <Line key={path}>
              <FilePath path={path} />
              <span className="meta" title={backups.join(", ")}>
                in {count(backups.length, "backup")}
              </span>
              <Badge tone={mended ? "good" : "bad"}>{mended ? "Mended" : "Lost"}</Badge>
            </Line>
          )}
        </Some>
      </Card>
      <JobProgress job={verify} label="Verifying" />
      {result && !verify.running && (
        <Notice tone={result.ok ? "good" : "bad"} icon={result.ok ? ShieldCheck : undefined}>
          {result.ok
            ? `All is intact: ${count(result.backups, "backup")}.`
            : `The backups were damaged${result.rebuilt ? ", and their database has been rebuilt" : ""}. Whatever is not marked as lost can be restored.`}
        </Notice>
      )}
    </Section>
  );
}

function Archives() {
  const job = useJob("import_backup", {
    onSuccess: (backup) => backup && showView("backups", backup.id),
  });
  return (
    <Section title="Archives">
      <Card>
        <Line>
          <span className="grow soft">
            A .tar.gz joins the timeline, to be compared and restored. No file of the project
            changes.
          </span>
          <Button icon={Upload} busy={job.running} onClick={() => job.start()}>
            Import…
          </Button>
        </Line>
      </Card>
      <JobProgress job={job} label="Importing" />
    </Section>
  );
}
