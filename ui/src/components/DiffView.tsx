// Lines of a file, and the difference of two versions of it.

import { type ReactNode, useMemo, useState } from "react";
import type { DiffLine, FileDiff } from "../api/bindings";
import { Button } from "./Button";
import { count } from "./format";
import { highlight } from "./highlight";
import "./DiffView.css";

const LINES_AT_ONCE = 400;

type Row = Omit<DiffLine, "kind"> & { kind: DiffLine["kind"] | "hunk" };

export function DiffView({ diff }: { diff: FileDiff }) {
  const rows = useMemo(
    () =>
      diff.hunks.flatMap(({ header, lines }): Row[] => [
        { kind: "hunk", before: null, after: null, text: header },
        ...lines,
      ]),
    [diff],
  );
  return (
    <Lines
      path={diff.path}
      rows={rows}
      note={diff.note ?? (rows.length === 0 && "No lines differ.")}
    />
  );
}

export function FileView({ path, text }: { path: string; text: string }) {
  const rows = useMemo(
    () =>
      text
        .split("\n")
        .map((line, index): Row => ({ kind: "same", before: null, after: index + 1, text: line })),
    [text],
  );
  return <Lines path={path} rows={rows} />;
}

const kindOfMark: Record<string, Row["kind"]> = { "+": "added", "-": "removed", "@": "hunk" };

/** A diff that is already text, in the unified format. */
export function UnifiedDiff({ path, text }: { path: string; text: string }) {
  const rows = useMemo(() => {
    const lines = text
      .slice(Math.max(0, text.search(/^@@/m)))
      .trimEnd()
      .split("\n");
    return lines.map((line): Row => {
      const kind = kindOfMark[line.charAt(0)] ?? "same";
      return { kind, before: null, after: null, text: kind === "hunk" ? line : line.slice(1) };
    });
  }, [text]);
  return <Lines path={path} rows={rows} />;
}

export function DiffStat({ added, removed }: { added: number; removed: number }) {
  return (
    <span className="meta">
      <span className="toned" data-tone="good">
        +{added}
      </span>{" "}
      <span className="toned" data-tone="bad">
        −{removed}
      </span>
    </span>
  );
}

function Lines({ path, rows, note }: { path: string; rows: Row[]; note?: ReactNode }) {
  const [most, setMost] = useState(LINES_AT_ONCE);
  const shown = rows.slice(0, most);
  const code = useMemo(
    () =>
      highlight(
        path,
        rows.slice(0, most).map((row) => (row.kind === "hunk" ? "" : row.text)),
      ),
    [path, rows, most],
  );
  const sides = (["before", "after"] as const).filter((side) => shown.some((row) => row[side]));
  return (
    <div className="lines">
      {note && <p className="soft">{note}</p>}
      {shown.map((row, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: lines never move
        <div key={index} className="mono" data-kind={row.kind}>
          {sides.map((side) => (
            <span key={side} data-line={row[side] ?? ""} />
          ))}
          <code className="prose">{row.kind === "hunk" ? row.text : code[index]}</code>
        </div>
      ))}
      {rows.length > most && (
        <Button variant="ghost" onClick={() => setMost(most * 3)}>
          Show more ({count(rows.length - most, "line")} left)
        </Button>
      )}
    </div>
  );
}
