// A backup's tree, read a folder at a time, and one of its files as it was.

import { useQueries } from "@tanstack/react-query";
import { ChevronRight, File, FileQuestion, Folder, RotateCcw } from "lucide-react";
import { useState } from "react";
import type { Secrets, TreeFile } from "../../api/bindings";
import { query } from "../../api/hooks";
import { Button } from "../../components/Button";
import { SecretsSwitch } from "../../components/ChangedFiles";
import { FileView } from "../../components/DiffView";
import { FilePath } from "../../components/files";
import { Item } from "../../components/layout";
import { Empty, Failed, Loaded } from "../../components/states";
import { VirtualList } from "../../components/VirtualList";

const useFolder = query("backup_files", []);
const useText = query("backup_text", []);

type Props = { id: string; onRestore: (path: string) => void };

export function Files({ id, onRestore }: Props) {
  const [opened, setOpened] = useState([""]);
  const [chosen, setChosen] = useState<TreeFile>();
  const folders = useQueries({
    queries: opened.map((folder) => useFolder.options({ id, folder })),
  });
  const below = (folder: string): TreeFile[] =>
    (folders[opened.indexOf(folder)]?.data ?? [])
      .toSorted((a, b) => Number(b.is_folder) - Number(a.is_folder))
      .flatMap((entry) => [entry, ...(entry.is_folder ? below(entry.path) : [])]);
  const rows = below("");
  const index = rows.findIndex(({ path }) => path === chosen?.path);

  function press(entry: TreeFile) {
    const others = opened.filter((folder) => folder !== entry.path);
    if (entry.is_folder)
      setOpened(others.length < opened.length ? others : [...opened, entry.path]);
    setChosen(entry);
  }

  if (folders[0]?.isError) return <Failed error={folders[0].error} />;
  const shown = rows[index];
  return (
    <div className="backup-files">
      <VirtualList
        label="Files in this backup"
        items={rows}
        keyOf={({ path }) => path}
        rowHeight={26}
        selection={{ index, select: setChosen, press }}
      >
        {(entry) => {
          const names = entry.path.split("/");
          return (
            <Item
              selected={entry === shown}
              aria-expanded={entry.is_folder ? opened.includes(entry.path) : undefined}
              style={{ paddingLeft: names.length * 12 }}
              onClick={() => press(entry)}
            >
              {entry.is_folder ? <ChevronRight className="twisty" /> : <File className="faint" />}
              <span className="truncate">{names.at(-1)}</span>
            </Item>
          );
        }}
      </VirtualList>
      <div className="page">
        {shown && (
          <header className="bar row">
            <FilePath path={shown.path} />
            <Button icon={RotateCcw} onClick={() => onRestore(shown.path)}>
              Restore this {shown.is_folder ? "folder" : "file"}…
            </Button>
          </header>
        )}
        {shown?.is_folder === false ? (
          <Content key={shown.path} id={id} path={shown.path} />
        ) : (
          <Empty icon={Folder} title="Choose a file">
            It shows as it was when this backup was taken.
          </Empty>
        )}
      </div>
    </div>
  );
}

function Content({ id, path }: { id: string; path: string }) {
  const [secrets, setSecrets] = useState<Secrets>("masked");
  return (
    <Loaded query={useText({ id, path, secrets })}>
      {({ text, masked }) =>
        text === null ? (
          <Empty icon={FileQuestion} title="No text to show">
            This file is binary or very large. Restore it, or export the backup.
          </Empty>
        ) : (
          <div className="scroll">
            <SecretsSwitch masked={masked} secrets={secrets} onChange={setSecrets} />
            <FileView path={path} text={text} />
          </div>
        )
      }
    </Loaded>
  );
}
