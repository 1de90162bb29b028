// The backups, newest first, under the task and the turn that they were taken in.

import { useMemo, useState } from "react";
import type { Backup, TaskStatus } from "../../api/bindings";
import { TURNS_AT_ONCE, useTurns } from "../../api/history";
import { useStatus } from "../../api/project";
import { LookIcon } from "../../components/Badge";
import { SearchInput } from "../../components/fields";
import { moment } from "../../components/format";
import { Item } from "../../components/layout";
import { matcher } from "../../components/search";
import { VirtualList } from "../../components/VirtualList";
import { showView } from "../../shell/navigation";
import { backupLook, backupNumber, backupTitle } from "./causes";
import { sortOut, useChanges } from "./changes";

type Row = {
  kind: "task" | "turn" | "backup";
  key: string;
  backup: Backup;
  label: string;
  turn: number | null;
};

/** A backup that a command of the agent's asked for knows its conversation, and not the turn. */
function turnOf(backups: Backup[], index: number) {
  const conversation = backups[index]?.conversation;
  const near = [0, 1, -1, -2].map((step) => backups[index + step]);
  return near.find((other) => other?.conversation === conversation && other?.turn)?.turn ?? null;
}

function rowsOf(backups: Backup[], tasks: TaskStatus[], search: string) {
  const titles = new Map(tasks.map(({ id, title }) => [id, ` · ${title}`]));
  const matches = matcher(search);
  const rows: Row[] = [];
  for (const [index, backup] of backups.entries()) {
    const { id, task, conversation, branch } = backup;
    const label = task === null ? "Outside any task" : `Task ${task}${titles.get(task) ?? ""}`;
    if (!matches(backupNumber(backup), backupTitle(backup), label, branch)) continue;
    const [above, turn] = [rows.at(-1), turnOf(backups, index)];
    const sameTask = above?.backup.task === task;
    const sameTurn = sameTask && above.turn === turn && above.backup.conversation === conversation;
    if (!sameTask) rows.push({ kind: "task", key: `task ${id}`, backup, label, turn });
    if (turn !== null && !sameTurn)
      rows.push({ kind: "turn", key: `turn ${id}`, backup, label, turn });
    rows.push({ kind: "backup", key: id, backup, label, turn });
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
              data-in-turn={row.turn !== null}
              selected={row.key === chosen.id}
              onClick={() => select(row)}
            >
              <LookIcon look={backupLook(row.backup)} />
              <Title backup={row.backup} />
              <span className="meta">{moment(row.backup.at)}</span>
            </Item>
          ) : row.kind === "turn" ? (
            <TurnHeading conversation={row.backup.conversation} turn={row.turn} />
          ) : (
            <h2 className="backups-task truncate" title={row.label}>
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
  const { work, records } = sortOut(isStep ? changes : undefined);
  const names = (work.length > 0 ? work : records)
    .slice(0, 5)
    .map(({ path }) => path.split("/").at(-1));
  return (
    <span className="grow truncate" title={`${backupTitle(backup)} ${backupNumber(backup)}`}>
      {names.join(", ") || backupTitle(backup)}
    </span>
  );
}

/** The early turns of a long conversation go by their number alone. */
function TurnHeading({ conversation, turn }: Pick<Backup, "conversation" | "turn">) {
  const filter = { conversation: conversation ?? "", search: "" };
  const turns = useTurns({ filter, most: TURNS_AT_ONCE }).data?.items;
  const prompt = turns?.find(({ number }) => number === turn)?.prompt;
  return (
    <h3 className="backups-turn truncate" title={prompt}>
      Turn {turn}
      {prompt && ` · ${prompt}`}
    </h3>
  );
}
