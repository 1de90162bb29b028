// What `init` leaves behind, as a host and a lead then meet it.

import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { cliBinary } from "../support/environment.ts";
import { DEEP } from "../support/hooked.ts";
import { Antigravity, Claude } from "../support/host.ts";
import { generatePlan } from "../support/plans.ts";
import { scratch } from "../support/scratch.ts";
import { readTree } from "../support/tree.ts";

const PLUGIN = ["plugin", "build", "--out", "../.gemini/config/plugins/ballast"];
const hosts = [
  ["antigravity", Antigravity],
  ["claude", Claude],
];

const project = () => scratch({ "prd.json": generatePlan(3), "main.c": "" });

/** Only text for the guard: the host reports this result, and runs nothing. */
const refusal = (agent) => agent.run("rm -rf ~", { code: 0 }).denied;

/** The host's own PATH may hold no Ballast. */
function withoutBallastOnPath(env) {
  const others = (folder) => !fs.existsSync(path.join(folder, path.basename(cliBinary)));
  env.variables.PATH = env.variables.PATH.split(path.delimiter).filter(others).join(path.delimiter);
}

test.each(hosts)("%s's hooks outlive the program that wired them", (host, Agent) => {
  const env = project();
  const download = path.join(env.root, "Down loads", path.basename(cliBinary));
  fs.cpSync(cliBinary, download);
  expect(env.run(download, ["init", "--host", host]).code).toBe(0);
  env.remove(download);
  withoutBallastOnPath(env);
  const agent = new Agent(env);
  agent.prompt("tidy up");
  expect(refusal(agent)).toBeTruthy();
  expect(env.json(["doctor"]).checks).toContainEqual(
    expect.objectContaining({ name: "last-event", status: "ok" }),
  );
});

test.each(hosts)("%s goes on in silence where Ballast is missing", (host, Agent) => {
  const env = project();
  env.json(["init", "--host", host]);
  env.remove("../.local/bin");
  withoutBallastOnPath(env);
  const agent = new Agent(env);
  agent.prompt("fix the crash");
  expect(agent.write("main.c", "int main;").denied).toBeUndefined();
  expect(agent.stop()).toBeUndefined();
  expect(agent.heard).toEqual([]);
});

test("with the plugin too, nothing is counted or said twice", () => {
  const [alone, both] = [false, true].map((plugin) => {
    const env = project();
    env.json(["init"]);
    if (plugin) env.json(PLUGIN);
    const agent = new Antigravity(env, { id: "one" });
    expect(agent.handlers("Stop")).toHaveLength(plugin ? 2 : 1);
    agent.prompt(DEEP);
    agent.write("main.c", "int main;");
    agent.run("make test", { code: 1, output: "1 failed" });
    const objection = agent.stop();
    expect(objection).toBeTruthy();
    const log = env.ballast(["log"]).stdout.split("\n").length;
    return { heard: agent.heard, objection, log, backups: env.json(["backup", "list"]).length };
  });
  expect(both).toEqual(alone);
});

test("the plugin alone protects a project, until Ballast is taken out of it", () => {
  const env = project();
  const bare = readTree(env.project);
  env.json(["init"]);
  env.json(PLUGIN);
  env.write({ ".agents/hooks.json": {} });
  expect(refusal(new Antigravity(env))).toBeTruthy();
  expect(env.json(["doctor"]).healthy).toBe(true);

  env.remove(".agents/hooks.json");
  env.json(["uninstall"]);
  const agent = new Antigravity(env);
  expect(agent.prompt("tidy up")).toEqual([]);
  expect(refusal(agent)).toBeUndefined();
  expect(readTree(env.project)).toEqual(bare);
});

test("uninstall leaves none of the files that the hooks kept", () => {
  const env = project();
  const bare = readTree(env.project);
  env.json(["init"]);
  const agent = new Antigravity(env);
  agent.prompt("tidy up");
  agent.write("main.c", "int main;");
  agent.stop();
  env.ballast(["hook", "Stop"], { input: "{" });
  env.json(["uninstall"]);
  expect(readTree(env.project)).toEqual({ ...bare, "main.c": "int main;" });
});

test("the first backup outlasts uninstall", () => {
  const env = project();
  env.json(["init"]);
  env.json(["init"]);
  const [first, ...others] = env.json(["backup", "list"]);
  expect(others).toEqual([]);
  env.json(["uninstall"]);
  env.remove("main.c");
  env.json(["backup", "restore", first.id, "main.c", "--yes"]);
  expect(env.exists("main.c")).toBe(true);
});

test("a P0G project is adopted with its plan, logs and archives, and given back", () => {
  const ARCHIVE = ".p0g/backups/backup_20260201_180532.tar.gz";
  const theirs = {
    "prd.json": JSON.stringify(generatePlan(3)),
    "progress.txt": "[DONE] Task #1: PASSED\n",
    "errors.log": "Task 2: missing file\n",
    "AGENTS.md": "# Our patterns\n",
    ".agent/workflows/p0g-loop.md": "Loop.\n",
  };
  const env = scratch({
    ...theirs,
    "main.c": "old",
    ".p0g/state.json": { current_task: 2 },
    ".p0g/backups/.gitkeep": "",
  });
  expect(env.run("tar", ["-czf", ARCHIVE, "--exclude=.p0g/backups", "."]).code).toBe(0);
  const before = readTree(env.project);

  env.json(["init"]);
  for (const [name, text] of Object.entries(theirs)) expect(env.read(name)).toBe(text);
  expect(env.json(["status"]).tasks[0]).toMatchObject({ state: "passed", proof: "claimed" });
  expect(env.json(["next"]).task.id).toBe("2");
  expect(env.json(["doctor"]).checks).toContainEqual(
    expect.objectContaining({ name: "workflows", status: "ok" }),
  );
  env.write({ "main.c": "new" });
  const { id } = env.json(["backup", "list"]).find(({ id }) => ARCHIVE.endsWith(`/${id}`));
  env.json(["backup", "restore", id, "main.c", "--yes"]);

  env.json(["uninstall"]);
  const appended = expect.stringMatching(/^\[DONE\] Task #1: PASSED\n.*restored backup/);
  expect(readTree(env.project)).toEqual({ ...before, "progress.txt": appended });
});
