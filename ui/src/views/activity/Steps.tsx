// A turn's tool calls, with the gates' decisions among them.

import { useState } from "react";
import type { CallExit, GateDecision, TurnCall, TurnDetail } from "../../api/bindings";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { ChangedFiles } from "../../components/ChangedFiles";
import { count, duration } from "../../components/format";
import { Item } from "../../components/layout";
import { matcher } from "../../components/search";
import { Notice } from "../../components/states";
import { Output, Sentence } from "../../components/text";
import { decisionLooks, kindIcons } from "./looks";

const LATEST = 40;

type Entry = { at: number; key: string } & ({ call: TurnCall } | { decision: GateDecision });

export function Steps({ turn, search }: { turn: TurnDetail; search: string }) {
  const [most, setMost] = useState(LATEST);
  const matches = matcher(search);
  const fitting = turn.steps.filter(({ subject, output, changes }) =>
    matches(subject, output, ...changes.map(({ path }) => path)),
  );
  // A search that matched the prompt or the reply leaves all the steps.
  const calls = fitting.length > 0 ? fitting : turn.steps;
  const entries: Entry[] = [
    ...calls.map((call) => ({ at: call.started_at, key: call.id, call })),
    ...turn.decisions.map((decision, index) => ({
      at: decision.at,
      key: `gate ${index}`,
      decision,
    })),
  ].sort((a, b) => a.at - b.at);
  if (entries.length === 0) return <p className="faint">It has used no tool.</p>;
  return (
    <div className="steps">
      {calls.length < turn.steps.length && (
        <p className="meta">
          {calls.length} of {count(turn.steps.length, "step")} match
        </p>
      )}
      {entries.length > most && (
        <Button variant="ghost" onClick={() => setMost(most * 4)}>
          Show earlier steps ({entries.length - most})
        </Button>
      )}
      {entries
        .slice(-most)
        .map((entry) =>
          "call" in entry ? (
            <Call key={entry.key} call={entry.call} />
          ) : (
            <Decision key={entry.key} {...entry.decision} />
          ),
        )}
    </div>
  );
}

function Decision({ kind, text }: GateDecision) {
  const { label, icon, tone } = decisionLooks[kind];
  return (
    <Notice tone={tone} icon={icon}>
      <p className="clamp" title={text}>
        <strong>{label}.</strong>{" "}
        <span className="soft">
          <Sentence text={text} />
        </span>
      </p>
    </Notice>
  );
}

function Call({ call }: { call: TurnCall }) {
  const [open, setOpen] = useState(false);
  const { kind, tool, subject, check, changes, output, started_at, ended_at } = call;
  const Icon = kindIcons[check ? "check" : kind];
  const flaw = check?.flaw;
  return (
    <>
      <Item data-tall aria-expanded={open} onClick={() => setOpen(!open)}>
        <Icon className="faint" role="img" aria-label={check ? "Check" : tool} />
        <code className={`grow ${open ? "prose" : "truncate"} ${kind === "look" ? "faint" : ""}`}>
          {kind === "other" ? `${tool} ${subject}` : subject || tool}
        </code>
        {kind !== "write" && changes.length > 0 && (
          <span className="meta">{count(changes.length, "file")}</span>
        )}
        {flaw ? (
          <Badge tone="warn">Does not count</Badge>
        ) : (
          <Outcome exit={call.exit} isCheck={!!check} />
        )}
      </Item>
      {open && (
        <div className="stack step-detail">
          <p className="facts">
            <span>{tool}</span>
            {ended_at !== null && <span>{duration(ended_at - started_at)}</span>}
            {kind === "run" && call.exit.kind === "code" && <span>Exit {call.exit.code}</span>}
          </p>
          {flaw && (
            <p className="soft">
              <Sentence text={flaw} />
            </p>
          )}
          {output && <Output text={output} />}
          {changes.length > 0 && <ChangedFiles files={changes} opened={1} />}
        </div>
      )}
    </>
  );
}

function Outcome({ exit, isCheck }: { exit: CallExit; isCheck: boolean }) {
  switch (exit.kind) {
    case "code":
      if (exit.code !== 0) return <Badge tone="bad">Exit {exit.code}</Badge>;
      return isCheck && <Badge tone="good">Passed</Badge>;
    case "unknown":
      return isCheck && <Badge>Result unknown</Badge>;
    case "running":
      return <Badge tone="accent">In the background</Badge>;
    case "error":
      return <Badge tone="bad">Failed</Badge>;
    case "denied":
      return <Badge tone="warn">Refused</Badge>;
    case "cancelled":
      return <Badge>Cancelled</Badge>;
  }
}
