import { Download, Ellipsis, GitBranch, RotateCcw, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Backup, RestoreRequest } from "../../api/bindings";
import { useJob } from "../../api/jobs";
import { Button, IconButton } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { bytes, count, dateAndTime } from "../../components/format";
import { JobProgress } from "../../components/JobProgress";
import { Menu, MenuItem } from "../../components/Menu";
import { Tabs } from "../../components/Tabs";
import { announce } from "../../components/toast";
import { useActions } from "../../shell/actions";
import { showTask } from "../../shell/navigation";
import { showConversation } from "../activity/place";
import { Changes, Compared } from "./Comparison";
import { backupNumber, backupTitle } from "./causes";
import { Files } from "./Files";

const tabs = [
  { value: "changes", label: "What changed" },
  { value: "compare", label: "Compare" },
  { value: "files", label: "Files" },
] as const;

type Props = { backup: Backup; backups: Backup[]; onRestore: (request: RestoreRequest) => void };

export function BackupDetail({ backup, backups, onRestore }: Props) {
  const { id } = backup;
  const [tab, setTab] = useState<(typeof tabs)[number]["value"]>("changes");
  const [deleting, setDeleting] = useState(false);
  const restore = (...paths: string[]) => onRestore({ kind: "backup", id, paths, delete: false });
  const exporting = useJob("export_backup", {
    changes: [],
    onSuccess(exported) {
      if (!exported) return;
      const { files, withheld } = exported;
      const left = withheld.length > 0 ? ` Left out as private: ${withheld.join(", ")}.` : "";
      announce(`Exported ${count(files, "file")}.${left}`);
    },
  });
  useActions([
    { title: "Restore this backup…", icon: RotateCcw, keys: "r", run: restore },
    { title: "Export this backup…", icon: Download, run: () => exporting.start({ id }) },
  ]);
  return (
    <>
      <header className="backup-head stack">
        <div className="row">
          <h2 className="grow truncate">
            {backupTitle(backup)} <span className="faint">{backupNumber(backup)}</span>
          </h2>
          <Button variant="primary" icon={RotateCcw} onClick={() => restore()}>
            Restore…
          </Button>
          <Menu trigger={<IconButton icon={Ellipsis} label="More for this backup" />}>
            <MenuItem icon={Download} onSelect={() => exporting.start({ id })}>
              Export as .tar.gz…
            </MenuItem>
            {backupNumber(backup) && (
              <MenuItem icon={Trash2} danger onSelect={() => setDeleting(true)}>
                Delete…
              </MenuItem>
            )}
          </Menu>
        </div>
        <Facts backup={backup} />
        <JobProgress job={exporting} label="Exporting" />
        <Tabs label="This backup" value={tab} tabs={tabs} onChange={setTab} />
      </header>
      {tab === "changes" && <Changes key={id} id={id} first={backups.at(-1)?.id === id} />}
      {tab === "compare" && <Compared backup={backup} backups={backups} />}
      {tab === "files" && <Files id={id} onRestore={restore} />}
      {deleting && <Deletion id={id} onClose={() => setDeleting(false)} />}
    </>
  );
}

function Facts({ backup }: { backup: Backup }) {
  const { at, files, bytes: size, branch, commit, task, conversation } = backup;
  return (
    <p className="facts">
      <span>{dateAndTime(at)}</span>
      {files !== null && size !== null && (
        <span>
          {count(files, "file")}, {bytes(size)}
        </span>
      )}
      {(branch ?? commit) && (
        <span className="row">
          <GitBranch aria-label="Branch" />
          <span className="truncate">
            {branch} {commit?.slice(0, 7)}
          </span>
        </span>
      )}
      {task && (
        <button type="button" className="link" onClick={() => showTask(task)}>
          Task {task}
        </button>
      )}
      {conversation && (
        <button type="button" className="link" onClick={() => showConversation(conversation)}>
          Conversation
        </button>
      )}
    </p>
  );
}

function Deletion({ id, onClose }: { id: string; onClose: () => void }) {
  const job = useJob("delete_backup", {
    onSuccess({ freed_bytes }) {
      announce(`Deleted backup ${id}, which freed ${bytes(freed_bytes)}.`);
      onClose();
    },
  });
  return (
    <Dialog
      title={`Delete backup ${id}?`}
      description="It is gone for good. The project's files and the other backups stay as they are."
      action={{ label: "Delete", danger: true, busy: job.running, run: () => job.start({ id }) }}
      onClose={onClose}
    />
  );
}
