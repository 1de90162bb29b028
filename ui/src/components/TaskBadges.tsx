// A task's state and proof, in the lead's words.

import {
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleHelp,
  CircleSlash,
  CircleX,
  OctagonPause,
  ShieldCheck,
  ShieldX,
  UserCheck,
} from "lucide-react";
import type { Proof, TaskState } from "../api/bindings";
import { type Look, LookBadge, LookIcon } from "./Badge";

export const stateLooks: Record<TaskState, Look> = {
  pending: { label: "To do", icon: Circle, tone: "neutral" },
  in_progress: { label: "In progress", icon: CircleDot, tone: "accent" },
  failed: { label: "Failing", icon: CircleX, tone: "bad" },
  blocked: { label: "Blocked", icon: OctagonPause, tone: "bad" },
  passed: { label: "Passed", icon: CircleCheck, tone: "good" },
  skipped: { label: "Skipped", icon: CircleSlash, tone: "neutral" },
};

const proofLooks: Record<Proof, Look> = {
  none: {
    label: "No proof",
    icon: CircleDashed,
    tone: "neutral",
    meaning: "Its check has not passed.",
  },
  claimed: {
    label: "Claimed",
    icon: CircleHelp,
    tone: "warn",
    meaning: "The plan says that it passed, and no run of its check backs that.",
  },
  proven: {
    label: "Proven",
    icon: ShieldCheck,
    tone: "good",
    meaning: "Its check passed on the files as they are now.",
  },
  earlier: {
    label: "Proven earlier",
    icon: CircleCheck,
    tone: "good",
    meaning: "Passed, then files changed.",
  },
  regressed: {
    label: "Regressed",
    icon: ShieldX,
    tone: "bad",
    meaning: "It passed once, and its latest run failed.",
  },
  signed_off: {
    label: "Signed off",
    icon: UserCheck,
    tone: "good",
    meaning: "You accepted it by hand.",
  },
};

type Standing = { state: TaskState; proof: Proof };

/** State and proof as one look: whichever of the two the lead needs first. */
export function taskLook({ state, proof }: Standing) {
  const stateFirst = proof === "none" || ["blocked", "in_progress", "skipped"].includes(state);
  return stateFirst ? stateLooks[state] : proofLooks[proof];
}

export const TaskBadge = ({ task }: { task: Standing }) => <LookBadge look={taskLook(task)} />;
export const TaskIcon = ({ task }: { task: Standing }) => <LookIcon look={taskLook(task)} />;
