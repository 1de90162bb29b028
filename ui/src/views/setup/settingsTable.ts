// Every setting of the config in the lead's words. A setting without an entry does not compile.

import type { Config } from "../../api/bindings";

type Single = string | number | boolean | null | unknown[];
type Keys<T> = {
  [K in keyof T & string]: T[K] extends Single ? K : `${K}.${Keys<T[K]>}`;
}[keyof T & string];

/** Without those that have a control of their own. */
export type Key = Exclude<Keys<Config>, "hosts" | "guard.rules">;

export type Entry = { section: string; label: string; hint: string; example?: string };

function section<K extends Key>(title: string, entries: Record<K, Omit<Entry, "section">>) {
  const placed = Object.entries<object>(entries).map(([key, entry]) => [
    key,
    { ...entry, section: title },
  ]);
  return Object.fromEntries(placed) as Record<K, Entry>;
}

export const settings: Record<Key, Entry> = {
  ...section("Plan and proof", {
    plan: {
      label: "Plan file",
      hint: "From the project's root. Left empty, Ballast finds it.",
      example: "prd.json",
    },
    check: {
      label: "Project-wide check",
      hint: "Proves the tasks that have no check of their own.",
      example: "npm test",
    },
    check_timeout_seconds: {
      label: "Seconds for a check",
      hint: "A check that takes longer is stopped, and fails.",
    },
    max_attempts: {
      label: "Attempts for a task",
      hint: "After this many failures a task is blocked and comes to you.",
    },
  }),
  ...section("During a turn", {
    "hooks.verification_gate": {
      label: "Verification gate",
      hint: "Holds a turn until a check has passed after its last change.",
    },
    "hooks.early_stop_guard": {
      label: "Early-stop guard",
      hint: "Sends back a reply that announces work and does not do it.",
    },
    "hooks.repeated_failure": {
      label: "Repeated failures",
      hint: "Asks for a report when the same failure comes again.",
    },
    "hooks.boot_context": {
      label: "Boot context",
      hint: "Tells each new conversation where the project stands.",
    },
    "hooks.checks": {
      label: "More commands that count as a check",
      hint: "One a line, matched from the start.",
      example: "./scripts/smoke",
    },
    "hooks.docs": {
      label: "More files that count as docs",
      hint: "Changing these needs no check. One pattern a line.",
      example: "handbook/",
    },
    "hooks.important": {
      label: "Important files",
      hint: "Changing these needs a task or a note. Left empty: all but docs.",
      example: "src/",
    },
    "hooks.debug": {
      label: "Keep payloads",
      hint: "Saves each event's latest payload, masked, in the store.",
    },
  }),
  ...section("Prompt guidance", {
    "hooks.router": {
      label: "Guide each prompt",
      hint: "Adds advice that fits the kind of request. The lists add to its words.",
    },
    "hooks.words.quick": {
      label: "Words for a small change",
      hint: "One word or phrase a line.",
      example: "tweak",
    },
    "hooks.words.deep": {
      label: "Words for thorough work",
      hint: "One word or phrase a line.",
      example: "overhaul",
    },
    "hooks.words.bug": {
      label: "Words for a bug",
      hint: "One word or phrase a line.",
      example: "incident",
    },
    "hooks.words.visual": {
      label: "Words for visual work",
      hint: "One word or phrase a line.",
      example: "storybook",
    },
  }),
  ...section("Backups", {
    "backup.include": {
      label: "Ignored files to keep",
      hint: "As in `.gitignore`, one pattern a line. They count as private.",
      example: "local.db",
    },
    "backup.exclude": {
      label: "Files to leave out",
      hint: "As in `.gitignore`, one pattern a line.",
      example: "fixtures/videos/",
    },
    "backup.max_file_mb": { label: "Largest file, in MB", hint: "Larger files are left out." },
    "backup.max_store_mb": {
      label: "Disk space, in MB",
      hint: "Older backups are thinned out to stay below it.",
    },
  }),
  ...section("Guard", {
    "guard.plan_first": {
      label: "Plan before code",
      hint: "Source files cannot be written until the plan is ready to run.",
    },
    "guard.protected": {
      label: "Protected paths",
      hint: "Writing these needs your approval, as the wiring does. One glob a line.",
      example: "migrations/",
    },
    "guard.high_risk": {
      label: "High-risk paths",
      hint: "Writing these needs an impact note first. One glob a line.",
      example: "src/billing/",
    },
    "guard.allow": {
      label: "Allowed commands",
      hint: "These need no approval. `*` is part of a word, and a last `**` any further words.",
      example: "docker compose down **",
    },
    "guard.always_allow": {
      label: "Always allowed",
      hint: "Exact command lines. The inbox's Always allow adds to them.",
    },
  }),
};
