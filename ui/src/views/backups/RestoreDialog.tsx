// Every way of getting work back: the preview, the choice of files, and the restore itself.

import { useState } from "react";
import type {
  FileChangeKind,
  RestoreHold,
  RestoreOutcome,
  RestoreRequest,
} from "../../api/bindings";
import { call } from "../../api/client";
import { query, refresh } from "../../api/hooks";
import { useJob } from "../../api/jobs";
import { Badge, type Tone } from "../../components/Badge";
import { Dialog } from "../../components/Dialog";
import { Checkbox } from "../../components/fields";
import { FilePath } from "../../components/files";
import { count, dateAndTime } from "../../components/format";
import { JobProgress } from "../../components/JobProgress";
import { Card, Line, Section } from "../../components/layout";
import { Some } from "../../components/Some";
import { ErrorNotice, Loading, Notice } from "../../components/states";
import { announce, announceError } from "../../components/toast";
import { useNavigation } from "../../shell/navigation";
import { backupTitle } from "./causes";
import "./RestoreDialog.css";

export const usePreview = query("preview_restore", ["backups"], { volatile: true });

const effects: Record<FileChangeKind, { label: string; tone: Tone }> = {
  added: { label: "Bring back", tone: "good" },
  modified: { label: "Overwrite", tone: "warn" },
  removed: { label: "Remove", tone: "bad" },
};

const holds: Record<RestoreHold, string> = {
  protected: "Stays unless you name it",
  ignored: "Ignored",
  not_in_backup: "The archive may have left it out",
  cannot_save: "Cannot be saved first",
  overlap: "Other work changed it too",
  changed_meanwhile: "Changed during the restore",
};

type Props = {
  request: RestoreRequest;
  /** The project to act on, when that may not be the open one. */
  root?: string;
  onClose: () => void;
};

export function RestoreDialog({ request: given, root, onClose }: Props) {
  const open = useNavigation((state) => state.root);
  const [request, setRequest] = useState(given);
  /** The paths whose tick the lead has changed. */
  const [flipped, setFlipped] = useState<ReadonlySet<string>>(new Set());
  const whole = usePreview({ request }, { root, keepPrevious: true });
  const chosen = whole.data ? narrowed(request, whole.data, flipped) : null;
  const preview = usePreview({ request: chosen ?? request }, { root, keepPrevious: true });
  const job = useJob("restore", {
    root,
    onSuccess(outcome) {
      announceRestore(outcome, root ?? open);
      onClose();
    },
  });

  const outcome = chosen ? preview.data : undefined;
  const files = count(outcome?.changes.length ?? 0, "file");
  const { title, verb } = wording(request);
  const backup = whole.data?.backup;
  return (
    <Dialog
      wide
      title={title}
      description={`${backup ? `${backupTitle(backup)}, ${dateAndTime(backup.at)}. ` : ""}What is overwritten or removed is saved first, so you can undo this.`}
      footer={<JobProgress job={job} label="Restoring" />}
      action={{
        label: request.kind === "undo" ? verb : `${verb} ${files}`,
        busy: job.running,
        disabled: !outcome?.changes.length || preview.isFetching || preview.isError,
        run: () => chosen && job.start({ request: chosen }),
      }}
      onClose={onClose}
    >
      <ErrorNotice error={whole.error ?? preview.error} />
      {whole.isPending && <Loading />}
      {outcome && <Consequences outcome={outcome} />}
      {whole.isSuccess && (
        <RestoreFiles
          outcome={whole.data}
          ticks={request.kind === "backup" ? { flipped, setFlipped } : undefined}
        />
      )}
      {request.kind === "backup" && backup?.cause === "archive" && (
        <Checkbox
          checked={request.delete}
          onChange={(on) => setRequest({ ...request, delete: on })}
        >
          Also remove the files that the archive does not have
        </Checkbox>
      )}
    </Dialog>
  );
}

function wording(request: RestoreRequest) {
  switch (request.kind) {
    case "backup":
      return { title: `Restore backup ${request.id ?? ""}`, verb: "Restore" };
    case "task":
      return { title: `Roll back task ${request.task}`, verb: "Roll back" };
    case "undo":
      return { title: "Undo the last restore", verb: "Undo the restore" };
  }
}

/** The request for what is ticked. Null when nothing is, since no paths would mean all of them. */
function narrowed(
  request: RestoreRequest,
  { changes, untouched }: RestoreOutcome,
  flipped: ReadonlySet<string>,
): RestoreRequest | null {
  if (request.kind !== "backup" || flipped.size === 0) return request;
  const paths = [
    ...changes.filter(({ path }) => !flipped.has(path)),
    ...untouched.filter(({ path }) => flipped.has(path)),
  ].map(({ path }) => path);
  return paths.length > 0 ? { ...request, paths } : null;
}

function announceRestore({ changes, untouched }: RestoreOutcome, root: string | null) {
  const late = untouched.filter(({ reason }) => reason === "changed_meanwhile").length;
  const left = late > 0 ? ` Left ${count(late, "file")} that changed meanwhile.` : "";
  async function undo() {
    await call("restore", { request: { kind: "undo" } }, { root }).then(
      () => announce("The restore is undone."),
      announceError,
    );
    refresh(root);
  }
  // One at a time, so that Undo always means the restore that the message is about.
  announce(
    `Put back ${count(changes.length, "file")}.${left}`,
    { label: "Undo", onClick: undo },
    "restore",
  );
}

export function Consequences({ outcome: { warnings, reopened } }: { outcome: RestoreOutcome }) {
  const tasks = `${reopened.length === 1 ? "task" : "tasks"} ${reopened.join(", ")}`;
  return (
    <>
      {warnings.map((warning) => (
        <Notice key={warning}>{warning}</Notice>
      ))}
      {reopened.length > 0 && (
        <Notice tone="accent">
          <span className="clamp">
            This takes back the work of {tasks}, which will be reopened.
          </span>
        </Notice>
      )}
    </>
  );
}

type Ticks = { flipped: ReadonlySet<string>; setFlipped: (paths: Set<string>) => void };

export function RestoreFiles({ outcome, ticks }: { outcome: RestoreOutcome; ticks?: Ticks }) {
  const { changes, untouched } = outcome;
  const paths = changes.map(({ path }) => path);
  function flip(some: string[], on: boolean) {
    const next = new Set(ticks?.flipped);
    for (const path of some) next[on ? "add" : "delete"](path);
    ticks?.setFlipped(next);
  }
  const name = (path: string, tickedAtFirst: boolean) =>
    ticks ? (
      <Checkbox
        aria-label={path}
        checked={tickedAtFirst !== ticks.flipped.has(path)}
        onChange={(on) => flip([path], on !== tickedAtFirst)}
      >
        <FilePath path={path} />
      </Checkbox>
    ) : (
      <FilePath path={path} />
    );
  const all = ticks && paths.length > 1 && (
    <Checkbox
      checked={!paths.some((path) => ticks.flipped.has(path))}
      onChange={(on) => flip(paths, !on)}
    >
      All
    </Checkbox>
  );
  return (
    <div className="stack restore-files">
      <Section title="Will change" note={changes.length || null} actions={all}>
        <Card>
          <Some items={changes} atFirst={100}>
            {({ path, kind, is_folder }) => (
              <Line key={path}>
                {name(path, true)}
                {is_folder && <span className="meta">folder</span>}
                <Badge tone={effects[kind].tone}>{effects[kind].label}</Badge>
              </Line>
            )}
          </Some>
          {changes.length === 0 && (
            <Line>
              <span className="soft">No file needs to change.</span>
            </Line>
          )}
        </Card>
      </Section>
      {untouched.length > 0 && (
        <Section title="Left as they are" note={untouched.length}>
          <Card>
            <Some items={untouched} atFirst={20}>
              {({ path, reason }) => (
                <Line key={path}>
                  {reason === "protected" ? name(path, false) : <FilePath path={path} />}
                  <span className="meta">
                    {reason === "protected" && ticks ? "Stays unless ticked" : holds[reason]}
                  </span>
                </Line>
              )}
            </Some>
          </Card>
        </Section>
      )}
    </div>
  );
}
