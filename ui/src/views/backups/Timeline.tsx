// The backups, newest first, under the task and the turn that they were taken in.

import { useMemo, useState } from "react";
import type { Backup, TaskStatus } from "../../api/bindings";
import { useStatus } from "../../api/project";
import { LookIcon } from "../../components/Badge";
import { SearchInput } from "../../components/fields";
import { moment } from "../../components/format";
import { Item } from "../../components/layout";
import { matcher } from "../../components/search";
import { VirtualList } from "../../components/VirtualList";
import { showView } from "../../shell/navigation";
import { backupLook, backupNumber, backupTitle } from "./causes";
import { useChanges, useSorted } from "./changes";

type Row = { key: string; backup: Backup } & (
  | { kind: "backup" }
  | { kind: "task" | "turn"; label: string }
);

function rowsOf(backups: Backup[], tasks: TaskStatus[], search: string) {
  const titles = new Map(tasks.map(({ id, title }) => [id, title]));
  const matches = matcher(search);
  const rows: Row[] = [];
  let above: Backup | undefined;
  for (const backup of backups) {
    const { id, task, turn, conversation, branch } = backup;
    const label =
      task === null
        ? "Outside any task"
        : `Task ${task} · ${titles.get(task) ?? "no longer in the plan"}`;
    if (!matches(backupNumber(backup), backupTitle(backup), label, branch)) continue;
    const sameTask = above?.task === task;
    if (!sameTask) rows.push({ kind: "task", key: `task ${id}`, label, backup });
    if (turn !== null && !(sameTask && above?.turn === turn && above.conversation === conversation))
      rows.push({ kind: "turn", key: `turn ${id}`, label: `Turn ${turn}`, backup });
    rows.push({ kind: "backup", key: id, backup });
    above = backup;
  }
  return rows;
}

export function Timeline({ backups, chosen }: { backups: Backup[]; chosen: Backup }) {
  const [search, setSearch] = useState("");
  const tasks = useStatus().data?.tasks;
  const rows = useMemo(() => rowsOf(backups, tasks ?? [], search), [backups, tasks, search]);
  const select = ({ backup }: Row) => showView("backups", backup.id);
  return (
    <>
      <div className="list-search row">
        <SearchInput label="Search backups" value={search} onChange={setSearch} />
      </div>
      {rows.length === 0 && <p className="list-note">No backup matches. Try a task or a name.</p>}
      <VirtualList
        label="Timeline"
        items={rows}
        keyOf={(row) => row.key}
        rowHeight={32}
        selection={{
          index: rows.findIndex((row) => row.key === chosen.id),
          select,
          can: (row) => row.kind === "backup",
        }}
      >
        {(row) =>
          row.kind === "backup" ? (
            <Item
              data-backup={row.key}
              data-in-turn={row.backup.turn !== null}
              selected={row.key === chosen.id}
              onClick={() => select(row)}
            >
              <LookIcon look={backupLook(row.backup)} />
              <Title backup={row.backup} />
              <span className="meta">{moment(row.backup.at)}</span>
            </Item>
          ) : (
            <h2 className={`backups-${row.kind} truncate`} title={row.label}>
              {row.label}
            </h2>
          )
        }
      </VirtualList>
    </>
  );
}

/** A step goes by the files that it changed. */
function Title({ backup }: { backup: Backup }) {
  const isStep = backup.cause === "after_step";
  const changes = useChanges({ id: backup.id }, { enabled: isStep }).data;
  const { work, records } = useSorted(isStep ? changes : undefined);
  const names = (work.length > 0 ? work : records)
    .slice(0, 5)
    .map(({ path }) => path.split("/").at(-1));
  return (
    <span className="grow truncate" title={`${backupTitle(backup)} ${backupNumber(backup)}`}>
      {names.join(", ") || backupTitle(backup)}
    </span>
  );
}
