import { BookmarkPlus, History, Undo2 } from "lucide-react";
import { useState } from "react";
import type { Backup, RestoreRequest } from "../../api/bindings";
import { useBackups } from "../../api/history";
import { query } from "../../api/hooks";
import { useJob } from "../../api/jobs";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field, Input } from "../../components/fields";
import { JobProgress } from "../../components/JobProgress";
import { Page, Split } from "../../components/layout";
import { Empty, Loaded } from "../../components/states";
import { Tabs } from "../../components/Tabs";
import { announce } from "../../components/toast";
import { useFirst } from "../../components/useFirst";
import { useActions } from "../../shell/actions";
import { showView, useNavigation } from "../../shell/navigation";
import { BackupDetail } from "./BackupDetail";
import { RestoreDialog } from "./RestoreDialog";
import { Storage } from "./Storage";
import { Timeline } from "./Timeline";
import "./Backups.css";

const useLastRestore = query("last_restore", ["backups"]);

const tabs = [
  { value: "timeline", label: "Timeline" },
  { value: "storage", label: "Storage" },
] as const;

export function Backups() {
  const tab = useNavigation((state) => (state.focus === "storage" ? "storage" : "timeline"));
  const backups = useBackups();
  const lastRestore = useLastRestore().data;
  const [restoring, setRestoring] = useState<RestoreRequest>();
  const [naming, setNaming] = useState(false);
  const undo = () => setRestoring({ kind: "undo" });
  useActions([
    { title: "Back up now…", icon: BookmarkPlus, keys: "b", run: () => setNaming(true) },
    ...(lastRestore
      ? [{ title: "Undo the last restore…", icon: Undo2, keys: "u", run: undo }]
      : []),
  ]);
  const choose = (next: string) => showView("backups", next === "storage" ? next : null);
  return (
    <Page
      title="Backups"
      tabs={<Tabs label="Backups" value={tab} tabs={tabs} onChange={choose} />}
      actions={
        <>
          {lastRestore && (
            <Button variant="ghost" icon={Undo2} title={lastRestore.summary} onClick={undo}>
              Undo last restore
            </Button>
          )}
          <Button icon={BookmarkPlus} onClick={() => setNaming(true)}>
            Back up now
          </Button>
        </>
      }
    >
      {tab === "storage" ? (
        <Storage />
      ) : (
        <Loaded query={backups}>
          {(all) => <Browser backups={all} onRestore={setRestoring} />}
        </Loaded>
      )}
      {restoring && <RestoreDialog request={restoring} onClose={() => setRestoring(undefined)} />}
      {naming && <NewBackup onClose={() => setNaming(false)} />}
    </Page>
  );
}

type BrowserProps = { backups: Backup[]; onRestore: (request: RestoreRequest) => void };

function Browser({ backups, onRestore }: BrowserProps) {
  const first = useFirst(backups[0]?.id, useBackups().isFetching);
  const focus = useNavigation((state) => state.focus) ?? first;
  const chosen = backups.find(({ id }) => id === focus) ?? backups[0];
  if (!chosen) {
    return (
      <Empty icon={History} title="No backups yet">
        One is taken before each change that an agent makes. Back up now to take one yourself.
      </Empty>
    );
  }
  return (
    <Split list={<Timeline backups={backups} chosen={chosen} />}>
      <BackupDetail backup={chosen} backups={backups} onRestore={onRestore} />
    </Split>
  );
}

function NewBackup({ onClose }: { onClose: () => void }) {
  const [name, setName] = useState("");
  const job = useJob("create_backup", {
    onSuccess(id) {
      announce(id ? `Backup ${id} holds the files as they are.` : "The backup is queued.");
      showView("backups", id);
      onClose();
    },
  });
  return (
    <Dialog
      title="Back up now"
      footer={<JobProgress job={job} label="Reading the files" />}
      action={{ label: "Back up", busy: job.running, run: () => job.start({ name }) }}
      onClose={onClose}
    >
      <Field label="Name" hint="Optional. A backup with a name is kept until you delete it.">
        {(id) => <Input id={id} value={name} onChange={({ target }) => setName(target.value)} />}
      </Field>
    </Dialog>
  );
}
