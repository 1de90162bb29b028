// One prompt, and all that the agent did about it.

import { ChevronRight, RotateCcw } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { TurnDetail, TurnSummary } from "../../api/bindings";
import { useTurn } from "../../api/history";
import { LookBadge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ChangedFiles } from "../../components/ChangedFiles";
import { count, moment } from "../../components/format";
import { Item, Section } from "../../components/layout";
import { Loaded } from "../../components/states";
import { Sentence } from "../../components/text";
import { showTask } from "../../shell/navigation";
import { RestoreDialog } from "../backups/RestoreDialog";
import { turnLook } from "./looks";
import { Steps } from "./Steps";

type Props = { turn: TurnSummary; search: string; opened: boolean; linked: boolean };

export function Turn({ turn, search, opened, linked }: Props) {
  const [open, setOpen] = useState(opened);
  const card = useRef<HTMLElement>(null);
  // Once open it stays so, also when a newer turn arrives above it.
  useEffect(() => {
    if (opened) setOpen(true);
    if (linked) card.current?.scrollIntoView({ block: "nearest" });
  }, [opened, linked]);
  const { number, started_at, calls, failures, files, route } = turn;
  return (
    <article ref={card} className="card turn" aria-label={`Turn ${number}`}>
      <Item data-tall aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight className="twisty" />
        <span className="grow">
          <strong className={open ? "prose" : "clamp"}>
            {turn.prompt || "No prompt was seen"}
          </strong>
          <span className="facts">
            <span>Turn {number}</span>
            <span>{moment(started_at)}</span>
            {route.depth !== "normal" && <span>{route.depth === "deep" ? "Deep" : "Quick"}</span>}
            {calls > 0 && (
              <span>
                {count(calls, "step")}
                {failures > 0 && `, ${failures} failed`}
              </span>
            )}
            {files > 0 && <span>{count(files, "file")}</span>}
          </span>
        </span>
        <LookBadge look={turnLook(turn)} />
      </Item>
      {open && <Body id={turn.id} search={search} />}
    </article>
  );
}

function Body({ id, search }: { id: string; search: string }) {
  return (
    <Loaded query={useTurn({ id })}>
      {(turn) => (
        <div className="stack turn-body">
          <Steps turn={turn} search={search} />
          {turn.reply && (
            <blockquote className="prose soft">
              <Sentence text={turn.reply} />
            </blockquote>
          )}
          {turn.changes.length > 0 && (
            <Section title="Changed files" note={turn.changes.length}>
              <ChangedFiles files={turn.changes} />
            </Section>
          )}
          <Ways turn={turn} />
        </div>
      )}
    </Loaded>
  );
}

function Ways({ turn: { task, backup } }: { turn: TurnDetail }) {
  const [restoring, setRestoring] = useState(false);
  if (!task && !backup) return null;
  return (
    <div className="row wrap">
      {task && <Button onClick={() => showTask(task)}>Open task {task}</Button>}
      {backup && (
        <Button icon={RotateCcw} onClick={() => setRestoring(true)}>
          Go back to before this turn…
        </Button>
      )}
      {restoring && (
        <RestoreDialog
          request={{ kind: "backup", id: backup, paths: [], delete: false }}
          onClose={() => setRestoring(false)}
        />
      )}
    </div>
  );
}
