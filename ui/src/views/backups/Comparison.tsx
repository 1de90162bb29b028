// A backup against the one before it, against now, or against any other.

import { Equal } from "lucide-react";
import { useState } from "react";
import type { Backup, BackupComparison } from "../../api/bindings";
import { query } from "../../api/hooks";
import { ChangedFiles } from "../../components/ChangedFiles";
import { Select } from "../../components/fields";
import { count, moment } from "../../components/format";
import { Empty, Loaded } from "../../components/states";
import { backupNumber, backupTitle } from "./causes";
import { sortOut, useChanges } from "./changes";

export const useComparison = query("compare_backups", ["backups"], { volatile: true });

const NOW = "now";
const OPENED = 4;

export function Changes({ id, first }: { id: string; first: boolean }) {
  const span = first ? "from nothing: this is the first backup" : "since the backup before it";
  return (
    <Loaded query={useChanges({ id })}>
      {(found) => <Differences found={found} span={span} />}
    </Loaded>
  );
}

export function Compared({ backup, backups }: { backup: Backup; backups: Backup[] }) {
  const [otherId, setOtherId] = useState(NOW);
  const other = backups.find((each) => each.id === otherId && each !== backup);
  const older = other && backups.indexOf(other) > backups.indexOf(backup);
  const [before, after] = older ? [other.id, backup.id] : [backup.id, other?.id ?? null];
  const options = backups
    .filter((each) => each !== backup)
    .map((each) => ({
      value: each.id,
      label: `${backupNumber(each)} ${backupTitle(each)}, ${moment(each.at)}`,
    }));
  return (
    <>
      <div className="row backup-against">
        <span className="soft">With</span>
        <Select
          aria-label="Compare with"
          value={other?.id ?? NOW}
          options={[{ value: NOW, label: "The files as they are now" }, ...options]}
          onChange={setOtherId}
        />
      </div>
      <Loaded query={useComparison({ before, after })}>
        {(found) => (
          <Differences
            key={`${before} ${after}`}
            found={found}
            span={`from backup ${before} to ${after ? `backup ${after}` : "now"}`}
          />
        )}
      </Loaded>
    </>
  );
}

function Differences({ found, span }: { found: BackupComparison; span: string }) {
  const { work, records } = sortOut(found);
  if (found.changes.length === 0) {
    return (
      <Empty icon={Equal} title="The same files">
        Nothing changed {span}.
      </Empty>
    );
  }
  return (
    <div className="scroll">
      <div className="stack backup-changes">
        <p className="soft">
          {count(found.changes.length, "file")} changed {span}
        </p>
        <ChangedFiles
          files={[...work, ...records]}
          opened={work.length > 10 ? 0 : Math.min(work.length, OPENED) || 1}
        />
      </div>
    </div>
  );
}
