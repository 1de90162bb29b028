// What the lead is typing. A draft lies over the plan's value until it is saved and left, so nothing
// that arrives meanwhile can replace it. Drafts outlive their editors, and unsaved ones the window.

import { useEffect } from "react";
import { create } from "zustand";
import type { BallastError, PlanPlace } from "../api/bindings";
import { asError, call } from "../api/client";
import { inTurn, openRoot, redrawn, remember } from "./saving";
import { isBlank, type Json, leaves, merge, same } from "./values";

export type Draft = {
  root: string;
  place: PlanPlace;
  label: string;
  /** What the plan held when it was last heard from. */
  base: Json;
  value: Json;
  unsaved: boolean;
  /** The text under the cursor. */
  typed?: string;
  /** A command that is still being typed. An agent could run half of it, so it is not saved yet. */
  unfinished?: boolean;
  /** Somebody else changed the same thing: the value with their side taken. */
  conflict?: { theirs: Json };
  error?: BallastError;
};

const TYPING_PAUSE = 350;
const STORAGE = "drafts";

export const useDrafts = create<Record<string, Draft>>(() => {
  const drafts: Record<string, Draft> = JSON.parse(localStorage.getItem(STORAGE) ?? "{}");
  const error = asError("The window closed before you had finished typing it.");
  for (const draft of Object.values(drafts)) if (draft.unfinished) draft.error = error;
  return drafts;
});
/** The drafts whose editor is on screen. */
export const useShown = create<Record<string, boolean>>(() => ({}));

const timers = new Map<string, number>();
let focused: string | undefined;

export const isStuck = (draft: Draft) => !!(draft.conflict ?? draft.error);

function store() {
  const kept = Object.entries(useDrafts.getState()).filter(([, draft]) => draft.unsaved);
  try {
    localStorage.setItem(STORAGE, JSON.stringify(Object.fromEntries(kept)));
  } catch {
    // Too large for the web view's storage. It is still in memory, and shown as unsaved.
  }
}

function change(key: string, changes: Partial<Draft>) {
  useDrafts.setState(({ [key]: draft }) => (draft ? { [key]: { ...draft, ...changes } } : {}));
}

export function discard(key: string) {
  useDrafts.setState(({ [key]: _, ...others }) => others, true);
  store();
}

/** Carries a draft over to what somebody else has put in its place. */
function rebase(key: string, { base, value, typed }: Draft, held: Json) {
  const mine = merge(base, value, held) ?? null;
  const theirs = merge(base, held, value) ?? null;
  if (typed !== undefined && !leaves(mine).includes(typed))
    change(key, { base: held, unsaved: true, conflict: { theirs: held } });
  else if (same(mine, theirs)) change(key, { base: held, value: mine });
  else change(key, { base: held, value: mine, unsaved: true, conflict: { theirs } });
}

async function send(key: string, insist: boolean): Promise<void> {
  const draft = useDrafts.getState()[key];
  if (!draft || draft.conflict || draft.unfinished) return;
  const { root, place, label, base, unsaved } = draft;
  const value = unsaved ? draft.value : base;
  try {
    const written = await call("write_place", { place, value, base, insist }, { root });
    const held = written.held;
    const now = useDrafts.getState()[key];
    remember(root, `editing ${label}`, written.undo, key);
    if (!now) return;
    if (written.saved)
      return change(key, { base: held, unsaved: now.value !== draft.value, error: undefined });
    rebase(key, now, held);
    await send(key, insist);
  } catch (thrown) {
    change(key, { error: asError(thrown) });
  }
}

/** Saves a draft, or if it is saved looks whether the plan still agrees. Lets go of one that was left. */
export async function save(key: string, insist = false) {
  clearTimeout(timers.get(key));
  const before = useDrafts.getState()[key];
  if (!before) return;
  await inTurn(() => send(key, insist));
  store();
  if (before.unsaved || focused !== key) await redrawn(before.root);
  const draft = useDrafts.getState()[key];
  if (!draft || focused === key) return;
  // A field that may not be empty, and was left so, shows its value again.
  if (draft.error ? isBlank(draft.value) : !draft.unsaved) discard(key);
}

/** Resolves once all that was typed is in the plan, or is known not to fit there. */
export function saveAll() {
  for (const [key, draft] of Object.entries(useDrafts.getState())) if (draft.unsaved) save(key);
  return inTurn(async () => store());
}

/** Saves a draft as it stands. */
export function finish(key: string) {
  change(key, { typed: undefined, unfinished: false });
  return save(key);
}

/** Takes back the command that is being typed. False when there is none. */
export function dropUnfinished() {
  const key = focused && useDrafts.getState()[focused]?.unfinished ? focused : undefined;
  if (key) discard(key);
  return !!key;
}

/** For when the lead has changed the plan by other means, such as undo. */
export function forgetSaved() {
  for (const [key, draft] of Object.entries(useDrafts.getState())) if (!draft.unsaved) discard(key);
}

export function resolve(key: string, side: "mine" | "theirs") {
  const theirs = useDrafts.getState()[key]?.conflict?.theirs;
  if (side === "theirs" && theirs === undefined) return discard(key);
  change(key, {
    conflict: undefined,
    unfinished: false,
    typed: undefined,
    ...(side === "theirs" && { value: theirs }),
  });
  save(key, side === "mine");
}

/**
 * The value to show for a place in the plan that holds `held`, and what its editor reports to.
 * A change that names no typed text is saved after `pause`.
 */
export function useDraft(place: PlanPlace, label: string, held: Json, pause = 0) {
  const root = openRoot();
  const key = JSON.stringify([root, place]);
  const draft = useDrafts((drafts) => drafts[key]);

  useEffect(() => {
    const draft = useDrafts.getState()[key];
    if (draft && !draft.unsaved && !same(draft.base, held)) save(key);
  }, [key, held]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: `leave` uses only the key
  useEffect(() => {
    useShown.setState({ [key]: true });
    return () => {
      useShown.setState({ [key]: false });
      leave();
    };
  }, [key]);

  function set(value: Json, typed?: string, unfinished = false) {
    const known = useDrafts.getState()[key] ?? { root, place, label, base: held };
    useDrafts.setState({ [key]: { ...known, value, typed, unfinished, unsaved: true } });
    clearTimeout(timers.get(key));
    timers.set(
      key,
      window.setTimeout(() => save(key), typed === undefined ? pause : TYPING_PAUSE),
    );
    // The window may close within the pause. The whole file is too much to store at each key.
    if (place.at !== "text") store();
  }

  function enter() {
    focused = key;
  }

  function leave() {
    if (focused !== key) return void save(key);
    focused = undefined;
    finish(key);
  }

  return { key, draft, value: draft ? draft.value : held, set, enter, leave };
}
