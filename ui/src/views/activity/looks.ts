// How events, tool calls and the gates' decisions are shown.

import {
  Bot,
  CircleCheck,
  CircleDot,
  CircleHelp,
  CircleSlash,
  CornerUpLeft,
  Eye,
  FilePen,
  FileText,
  FlaskConical,
  History,
  Hourglass,
  Inbox,
  type LucideIcon,
  MessageSquare,
  NotebookPen,
  PlugZap,
  Repeat,
  Settings2,
  ShieldAlert,
  ShieldCheck,
  SquareTerminal,
  Undo2,
  Wrench,
} from "lucide-react";
import type { GateDecisionKind, LogKind, TurnSummary } from "../../api/bindings";
import type { Look } from "../../components/Badge";

export const kindIcons: Record<LogKind, LucideIcon> = {
  setup: PlugZap,
  plan: FileText,
  config: Settings2,
  task: CircleDot,
  check: FlaskConical,
  note: NotebookPen,
  request: Inbox,
  backup: History,
  restore: Undo2,
  turn: MessageSquare,
  gate: ShieldAlert,
  look: Eye,
  write: FilePen,
  run: SquareTerminal,
  other: Wrench,
};

export const decisionLooks: Record<GateDecisionKind, Look> = {
  nudged: { label: "Sent back for proof", icon: CornerUpLeft, tone: "warn" },
  stopped_early: { label: "Sent back to finish", icon: CornerUpLeft, tone: "warn" },
  repeated_failure: { label: "Same failure again", icon: Repeat, tone: "warn" },
  verified: { label: "Checked", icon: ShieldCheck, tone: "good" },
  excused: { label: "No check applies", icon: CircleHelp, tone: "warn" },
  unverified: { label: "Ended unchecked", icon: ShieldAlert, tone: "bad" },
  interrupted: { label: "Interrupted", icon: CircleSlash, tone: "neutral" },
};

/** How a turn stands: at work, or else the verdict that it ended with. */
export function turnLook({ state, decisions }: TurnSummary): Look {
  if (state === "working") return { label: "Working", icon: Bot, tone: "accent" };
  if (state === "waiting") return { label: "Waiting", icon: Hourglass, tone: "accent" };
  if (state === "interrupted") return decisionLooks.interrupted;
  const last = decisions.at(-1)?.kind;
  const judged = last === "verified" || last === "excused" || last === "unverified";
  return judged ? decisionLooks[last] : { label: "Ended", icon: CircleCheck, tone: "neutral" };
}
