// The graph's tasks as rows that can be sorted.

import { ArrowDown, ArrowUp, Flag } from "lucide-react";
import { type CSSProperties, type ReactNode, useMemo, useState } from "react";
import type { GraphNode } from "../../api/bindings";
import { useStatus } from "../../api/project";
import { LookBadge, LookIcon } from "../../components/Badge";
import { Item } from "../../components/layout";
import { moscowLabel, priorities } from "../../components/moscow";
import { TaskBadge, taskLook } from "../../components/TaskBadges";
import { VirtualList } from "../../components/VirtualList";
import { showTask, useNavigation } from "../../shell/navigation";
import { critical, markOf } from "./lenses";
import "./Table.css";

type Row = GraphNode & { featureTitle: string };
type Column = {
  name: string;
  label: string;
  by: (row: Row) => string | number;
  cell: (row: Row) => ReactNode;
};

/** What needs the lead comes first. */
const urgency = ["bad", "warn", "accent", "neutral", "good"];

const columns: Column[] = [
  { name: "id", label: "Id", by: (row) => row.id, cell: (row) => row.id },
  { name: "title", label: "Task", by: (row) => row.title, cell: (row) => <Title row={row} /> },
  {
    name: "state",
    label: "State",
    by: (row) =>
      `${urgency.indexOf(taskLook(row).tone)} ${taskLook(row).label} ${Number(!row.ready)}`,
    cell: (row) => <TaskBadge task={row} />,
  },
  {
    name: "feature",
    label: "Feature",
    by: (row) => row.featureTitle,
    cell: (row) => row.featureTitle,
  },
  {
    name: "priority",
    label: "Priority",
    by: (row) => priorities.indexOf(row.moscow),
    cell: (row) => row.moscow && moscowLabel(row.moscow),
  },
  {
    name: "waits",
    label: "Depends on",
    by: (row) => row.depends_on.length,
    cell: (row) => row.depends_on.join(", "),
  },
  {
    name: "attempts",
    label: "Attempts",
    by: (row) => row.attempts,
    cell: (row) => row.attempts || "",
  },
];

const { compare } = new Intl.Collator(undefined, { numeric: true });

export function Table({ nodes }: { nodes: GraphNode[] }) {
  const [order, setOrder] = useState<{ column: Column; sign: number }>();
  const features = useStatus().data?.features;
  const open = useNavigation(({ detail }) => (detail?.kind === "task" ? detail.id : undefined));
  const shown = columns.filter(({ name }) => name !== "feature" || features?.length);
  const rows = useMemo(() => {
    const titles = new Map(features?.map(({ id, title }) => [id, title]));
    const rows = nodes.map((node) => ({
      ...node,
      featureTitle: titles.get(node.feature ?? "") ?? "",
    }));
    if (!order) return rows;
    const keyed = rows.map((row) => ({ row, key: String(order.column.by(row)) }));
    return keyed.sort((a, b) => order.sign * compare(a.key, b.key)).map(({ row }) => row);
  }, [nodes, features, order]);

  const longestId = nodes.reduce((most, { id }) => Math.max(most, id.length), 0);

  /** Up, then down, then the plan's own order again. */
  function sort(column: Column) {
    if (order?.column !== column) setOrder({ column, sign: 1 });
    else setOrder(order.sign > 0 ? { column, sign: -1 } : undefined);
  }

  return (
    <div className="tasks-table" style={{ "--id-length": longestId } as CSSProperties}>
      <header className="item row">
        {shown.map((column) => (
          <button
            key={column.name}
            type="button"
            className="row"
            data-cell={column.name}
            aria-label={`Sort by ${column.label}`}
            aria-pressed={order?.column === column}
            onClick={() => sort(column)}
          >
            {column.label}
            {order?.column === column && (order.sign > 0 ? <ArrowUp /> : <ArrowDown />)}
          </button>
        ))}
      </header>
      <VirtualList
        label="Tasks"
        items={rows}
        keyOf={({ id }) => id}
        rowHeight={37}
        selection={{
          index: rows.findIndex(({ id }) => id === open),
          select: ({ id }) => showTask(id),
        }}
      >
        {(row) => (
          <Item selected={row.id === open} onClick={() => showTask(row.id)}>
            {shown.map(({ name, cell }) => (
              <span key={name} className="truncate" data-cell={name}>
                {cell(row)}
              </span>
            ))}
          </Item>
        )}
      </VirtualList>
    </div>
  );
}

function Title({ row }: { row: Row }) {
  const mark = markOf(row);
  return (
    <span className="row">
      <span className="truncate">{row.title}</span>
      {row.flags.length > 0 && <LookIcon look={{ label: "Flagged", icon: Flag, tone: "warn" }} />}
      {row.critical && <LookIcon look={critical} />}
      {mark && <LookBadge look={mark} />}
    </span>
  );
}
