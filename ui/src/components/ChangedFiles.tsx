// Files that differ between stored trees. Each row opens to its lines.

import { ChevronRight, Eye, EyeOff } from "lucide-react";
import { useState } from "react";
import type { BackupComparison, Secrets, TaskChange } from "../api/bindings";
import { query } from "../api/hooks";
import { LookIcon } from "./Badge";
import { Button } from "./Button";
import { DiffStat, DiffView } from "./DiffView";
import { changeLooks, FilePath } from "./files";
import { Card, Item, Line } from "./layout";
import { Some } from "./Some";
import { ErrorNotice } from "./states";
import "./ChangedFiles.css";

// Trees never change, so no topic makes this stale.
const useFileDiff = query("file_diff", []);

export const filesOf = ({ before, after, changes }: BackupComparison): TaskChange[] =>
  changes.map(({ path, kind }) => ({ path, kind, before, after }));

type Props = {
  files: TaskChange[];
  /** How many show their lines from the start. */
  opened?: number;
  /** The project that they belong to, when that may not be the open one. */
  root?: string;
};

export function ChangedFiles({ files, opened = 0, root }: Props) {
  return (
    <Card>
      <Some items={files} atFirst={40}>
        {(file, index) => (
          <ChangedFile key={file.path} file={file} root={root} opened={index < opened} />
        )}
      </Some>
    </Card>
  );
}

function ChangedFile({ file, root, opened }: { file: TaskChange; root?: string; opened: boolean }) {
  const { path, kind, before, after } = file;
  const [open, setOpen] = useState(opened);
  const [secrets, setSecrets] = useState<Secrets>("masked");
  const { data: diff, error } = useFileDiff(
    { before, after, path, secrets },
    { root, enabled: open, keepPrevious: true },
  );
  return (
    <div className="changed-file">
      <Item aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight className="twisty" />
        <LookIcon look={changeLooks[kind]} />
        <FilePath path={path} />
        {diff && <DiffStat {...diff} />}
      </Item>
      {open && <ErrorNotice error={error} />}
      {open && diff && (
        <>
          <SecretsSwitch masked={diff.masked} secrets={secrets} onChange={setSecrets} />
          <DiffView diff={diff} />
        </>
      )}
    </div>
  );
}

type SwitchProps = { masked: boolean; secrets: Secrets; onChange: (secrets: Secrets) => void };

/** Above the lines of a private file, such as `.env`. */
export function SecretsSwitch({ masked, secrets, onChange }: SwitchProps) {
  if (!masked && secrets === "masked") return null;
  return (
    <Line>
      <span className="grow soft">This file is private.</span>
      <Button icon={masked ? Eye : EyeOff} onClick={() => onChange(masked ? "shown" : "masked")}>
        {masked ? "Show its values" : "Hide its values"}
      </Button>
    </Line>
  );
}
