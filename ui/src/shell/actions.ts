// What the lead can do right now. An action shows in the command palette and may have a shortcut.

import type { LucideIcon } from "lucide-react";
import { useEffect, useRef } from "react";
import { create } from "zustand";

export type Action = {
  title: string;
  icon: LucideIcon;
  /** `n`, `mod+shift+z`, or one key after another: `g o`. Only those with `mod` fire while typing. */
  keys?: string;
  /** Its heading in the palette; the view's own actions have none. */
  group?: string;
  run: () => void;
};

export const useOffered = create<Action[]>(() => []);

/** Offers actions for as long as the component is shown. */
export function useActions(actions: Action[]) {
  const latest = useRef(actions);
  useEffect(() => {
    latest.current = actions;
  });
  const titles = actions.map((action) => action.title).join();
  // biome-ignore lint/correctness/useExhaustiveDependencies: other titles mean other actions
  useEffect(() => {
    const mine = latest.current.map((action, index) => ({
      ...action,
      run: () => latest.current[index]?.run(),
    }));
    useOffered.setState((offered) => [...mine, ...offered], true);
    return () =>
      useOffered.setState((offered) => offered.filter((action) => !mine.includes(action)), true);
  }, [titles]);
}

const SEQUENCE_TIME = 1500;
let previous = { key: "", at: 0 };

export function runShortcut(event: KeyboardEvent) {
  if (event.defaultPrevented || event.altKey || document.querySelector(".modal, .menu")) return;
  const mod = event.ctrlKey || event.metaKey;
  const typing =
    event.target instanceof Element &&
    event.target.matches("input:not([type=checkbox]), textarea, select, [contenteditable]");
  if (typing && !mod) return;

  const key = `${mod ? "mod+" : ""}${mod && event.shiftKey ? "shift+" : ""}${event.key.toLowerCase()}`;
  const find = (keys: string) => useOffered.getState().find((action) => action.keys === keys);
  const action =
    (event.timeStamp - previous.at < SEQUENCE_TIME && find(`${previous.key} ${key}`)) || find(key);
  previous = { key: action ? "" : key, at: event.timeStamp };
  if (action) {
    event.preventDefault();
    // A key that is held down must not answer one request after another.
    if (!(event.repeat && event.key === "Enter")) action.run();
  }
}
