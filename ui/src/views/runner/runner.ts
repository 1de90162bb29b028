// The runner's state, and its words.

import {
  CircleCheck,
  CircleDot,
  CircleMinus,
  CirclePause,
  CircleStop,
  CircleX,
  Hourglass,
  Inbox,
  OctagonPause,
  ShieldQuestion,
  TimerOff,
  UserCheck,
} from "lucide-react";
import type { RunEnd, RunnerStatus, RunOutcome, RunStage } from "../../api/bindings";
import { query } from "../../api/hooks";
import type { Look } from "../../components/Badge";

export const useRunner = query("runner", ["activity"], { volatile: true });

const stageLooks: Record<RunStage, Look> = {
  idle: { label: "Not running", icon: CircleStop, tone: "neutral" },
  working: { label: "Running", icon: CircleDot, tone: "accent" },
  paused: { label: "Paused", icon: CirclePause, tone: "warn" },
  waiting: { label: "Waiting for you", icon: Hourglass, tone: "warn" },
};

const endLooks: Record<RunEnd, Look> = {
  completed: { label: "Finished", icon: CircleCheck, tone: "good" },
  blocked: { label: "Needs you", icon: Inbox, tone: "warn" },
  task_limit: { label: "Reached its limit", icon: CircleStop, tone: "neutral" },
  time_limit: { label: "Out of time", icon: TimerOff, tone: "neutral" },
  stopped: { label: "Stopped", icon: CircleStop, tone: "neutral" },
  unverified: { label: "Not checked again", icon: ShieldQuestion, tone: "warn" },
  failed: { label: "Could not go on", icon: CircleX, tone: "bad" },
  interrupted: { label: "Cut off", icon: CircleX, tone: "warn" },
};

export function runnerLook({ stage, end, order }: RunnerStatus): Look {
  if (order === "stop") return { ...stageLooks.idle, label: "Stopping" };
  if (order === "pause" && stage !== "paused")
    return { ...stageLooks.paused, label: "Pauses before the next agent" };
  return end ? endLooks[end] : stageLooks[stage];
}

export const outcomeLooks: Record<RunOutcome | "working", Look> = {
  working: { label: "At work", icon: CircleDot, tone: "accent" },
  passed: { label: "Passed", icon: CircleCheck, tone: "good" },
  failed: { label: "Failed", icon: CircleX, tone: "bad" },
  blocked: { label: "Blocked", icon: OctagonPause, tone: "bad" },
  awaits_lead: { label: "Needs sign-off", icon: UserCheck, tone: "warn" },
  void: { label: "Not counted", icon: CircleMinus, tone: "neutral" },
};
