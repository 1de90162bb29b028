// A small project with Ballast wired for both hosts, and ways to look at what its hooks recorded.

import fs from "node:fs";
import path from "node:path";
import { Antigravity, Claude } from "./host.ts";
import { scratch } from "./scratch.ts";

const task = (id, description) => ({
  id,
  description,
  passes: false,
  verification_cmd: `grep -q ${id} src/app.js`,
});

export function hooked(files = {}, hooks = {}) {
  const env = scratch({
    "prd.json": {
      project: { name: "Diary", status: "ready_for_execution" },
      tasks: [task("T1", "Store an entry"), task("T2", "List the entries")],
    },
    ".p0g/config.json": { hooks },
    "README.md": "# Diary\n",
    "src/app.js": "// app\n",
    ...files,
  });
  env.json(["init", "--host", "antigravity", "--host", "claude"]);
  return env;
}

/** `[name, env => a new conversation]` for each way in which hosts speak. */
export const dialects = [
  ["Antigravity", (env) => new Antigravity(env)],
  ["Antigravity 1.1", (env) => new Antigravity(env, { old: true })],
  ["Antigravity, wired twice", (env) => new Antigravity(env, { twice: true })],
  ["Claude Code", (env) => new Claude(env)],
  ["Claude Code, wired twice", (env) => new Claude(env, { twice: true })],
];

export const PASS = { code: 0, output: "12 passed" };
export const FAIL = { code: 1, output: "1 failed: expected 2, got 3" };
export const DEEP = "Refactor the diary thoroughly";

/** The conversation's turns in full, oldest first. */
export function turnsOf(env, agent) {
  const turns = env.json(["log", "--turns", "--conversation", agent.id]).reverse();
  return turns.map(({ id }) => env.json(["log", "--turn", id]));
}

export const paths = (turn) => turn.changes.map((change) => change.path);
export const decisions = (turn) => turn.decisions.map((decision) => decision.kind);
export const drift = (env, options) => env.json(["session", "status"], options).drift;

/** Overwrites one of the store's databases, and removes its log. */
export function ruinStore(env, database) {
  const file = path.join(storeFolder(env), database);
  env.write({ [file]: "not a database".repeat(999) });
  env.remove(`${file}-wal`);
}

export function storeFolder(env) {
  const projects = path.join(env.store, "projects");
  return path.join(projects, fs.readdirSync(projects)[0]);
}

/** Sends one payload straight to `ballast hook`. */
export function hook(env, event, payload, options = {}) {
  const raw = typeof payload === "string" || payload instanceof Uint8Array;
  const input = raw ? payload : JSON.stringify(payload);
  return env.ballast(["hook", event], { input, cwd: ".agents", ...options });
}
