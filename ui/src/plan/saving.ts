// Writes to a plan, one at a time and in order, and what undoes each of them.

import { create } from "zustand";
import type { PlanEdit } from "../api/bindings";
import { call } from "../api/client";
import { refresh, refreshInTurn, urgently } from "../api/hooks";
import { announceError } from "../components/toast";
import { useNavigation } from "../shell/navigation";

/** `label` completes "Undo …". Steps of one `run` that follow each other closely are undone as one. */
export type Step = { label: string; edits: PlanEdit[]; run?: string; at: number };
export type Steps = { undo: Step[]; redo: Step[] };

const STEPS_KEPT = 200;
const RUN_PAUSE = 2500;

export const noSteps: Steps = { undo: [], redo: [] };
/** By project. */
export const useSteps = create<Record<string, Steps>>(() => ({}));
export const openRoot = () => useNavigation.getState().root ?? "";

let last: Promise<unknown> = Promise.resolve();

/** Runs `work` once every earlier write has ended. */
export function inTurn<T>(work: () => Promise<T>) {
  const result = last.then(() => urgently(work));
  last = result.catch(() => {});
  return result;
}

/** Resolves once the editors have been handed the plan as it is now. The rest of the window follows. */
export function redrawn(root: string) {
  return urgently(async () => {
    refreshInTurn(root, ["plan", "tasks"]);
    await refresh(root, undefined, ["prd", "plan_text", "board", "graph", "card", "task"]);
    await new Promise((resolve) => setTimeout(resolve));
  });
}

export function remember(root: string, label: string, edits: PlanEdit[], run?: string) {
  if (edits.length === 0) return;
  const undo = (useSteps.getState()[root] ?? noSteps).undo.slice(-STEPS_KEPT);
  const top = undo.at(-1);
  const goesOn = run && top?.run === run && Date.now() - top.at < RUN_PAUSE;
  const earlier = goesOn ? (undo.pop()?.edits ?? []) : [];
  undo.push({ label, edits: [...edits, ...earlier], run, at: Date.now() });
  useSteps.setState({ [root]: { undo, redo: [] } });
}

/** For when another file becomes the plan. */
export const forgetSteps = () => useSteps.setState({ [openRoot()]: noSteps });

/** Saves edits that can be undone, and resolves when they are drawn. Undefined after a refusal. */
export async function edit(label: string, edits: PlanEdit[], onError = announceError) {
  const root = openRoot();
  const saved = await inTurn(async () => {
    const result = await call("edit_plan", { edits }, { root });
    remember(root, label, result.undo);
    return result;
  }).catch((error) => void onError(error));
  await redrawn(root);
  return saved;
}
