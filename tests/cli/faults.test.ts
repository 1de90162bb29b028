// What happens to a project: kills, a jumping clock, moves, copies and a broken store.

import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { Killer, rounds, timeFor } from "../support/chance.ts";
import { Antigravity } from "../support/host.ts";
import { generatePlan } from "../support/plans.ts";
import { scratch } from "../support/scratch.ts";

const agent = { agent: true };
const KILLS = rounds(25);

/** A project whose last task is proven, with a named backup. */
function project() {
  const env = scratch({ "prd.json": generatePlan(30), "tests/run.sh": "test -s app.txt\n" });
  env.git("init", "-q");
  env.json(["init"]);
  env.write({ "app.txt": "first\n" });
  env.json(["verify", "30"]);
  env.json(["backup", "create", "--name", "Known good"]);
  return env;
}

const proof = (env, ...where) => env.json([...where, "status"]).tasks[29].proof;
const notes = (env) =>
  env
    .json(["log", "--limit", "1000000"])
    .flatMap(({ summary }) => summary.match(/note-\d+$/) ?? []);

function stateFile(env) {
  const [store] = fs.readdirSync(path.join(env.store, "projects"));
  return path.join(env.store, "projects", store, "state.db");
}

test("a killed plan edit is whole or absent", { timeout: timeFor(KILLS) }, async () => {
  const env = project();
  const killer = new Killer();
  let title = env.readJson("prd.json").tasks[20].description;
  for (let round = 0; killer.kills < KILLS; round++) {
    const wanted = `Title ${round}`;
    const edit = env.start(["task", "set", "21", "--title", wanted], { agent: round % 2 === 0 });
    const { code } = await killer.run(edit);
    const status = env.json(["status"]);
    expect(code === 0 ? [wanted] : [wanted, title]).toContain(status.tasks[20].title);
    expect(status.tasks).toHaveLength(30);
    title = env.readJson("prd.json").tasks[20].description;
  }
  env.json(["task", "set", "21", "--title", "The last"]);
  expect(env.json(["status"]).tasks[29].state).toBe("passed");
  expect(env.json(["inbox"])).toEqual([]);
});

test("a killed intake takes each receipt in once", { timeout: timeFor(KILLS) }, async () => {
  const env = project();
  const killer = new Killer();
  const acknowledged = [];
  while (killer.kills < KILLS) {
    acknowledged.push(`note-${acknowledged.length}`);
    env.json(["note", acknowledged.at(-1)], agent);
    await killer.run(env.start(["inbox"]));
    expect(env.json(["status"], agent).tasks[29].proof).toBe("proven");
  }
  expect(notes(env).sort()).toEqual(acknowledged.sort());
});

test("a clock that jumps back changes no order and loses no backup", () => {
  const env = project();
  const past = { env: { BALLAST_NOW: "2001-01-01T00:00:00Z" } };
  const before = env.json(["backup", "list"]).map(({ id }) => id);
  env.write({ "app.txt": "second\n" });
  const { id } = env.json(["backup", "create"], past);
  env.json(["backup", "prune", "--yes"], past);
  expect(env.json(["backup", "list"], past).map(({ id }) => id)).toEqual([id, ...before]);

  env.write({ "app.txt": "" });
  env.json(["verify", "30"], { ...past, ...agent, code: 1 });
  expect(proof(env)).toBe("regressed");
  env.json(["backup", "restore", "--yes"], past);
  expect(env.read("app.txt")).toBe("second\n");
});

test("a moved project keeps its history, and a copy starts its own", () => {
  const env = project();
  const [moved, copy] = ["moved", "copy"].map((name) => path.join(env.home, name));
  fs.renameSync(env.project, moved);
  fs.mkdirSync(env.project);
  expect(proof(env, "-C", moved)).toBe("proven");

  fs.cpSync(moved, copy, { recursive: true });
  const names = (folder) => env.json(["-C", folder, "backup", "list"]).map(({ name }) => name);
  expect(proof(env, "-C", copy)).toBe("claimed");
  expect(names(copy)).not.toContain("Known good");
  expect(names(moved)).toContain("Known good");
  expect(proof(env, "-C", moved)).toBe("proven");
});

test("a deleted project comes back with its proof", () => {
  const env = project();
  env.remove(".");
  const outside = { cwd: ".." };
  env.json(["-C", env.project, "backup", "restore", "--yes"], outside);
  expect(env.read("app.txt")).toBe("first\n");
  expect(proof(env)).toBe("proven");
});

test("two worktrees are two projects", () => {
  const env = project();
  env.git("add", "-A");
  env.git("commit", "-qm", "First");
  env.git("worktree", "add", "-q", "trees/other");
  const other = { cwd: "trees/other" };
  env.json(["init"], other);
  env.json(["block", "11", "--reason", "Only over there"], { ...other, ...agent });
  expect(env.json(["inbox"], other)).toMatchObject([{ kind: "blocked", task: "11" }]);
  expect(env.json(["inbox"])).toEqual([]);
});

const damages = {
  "overwritten with noise": (bytes) => Buffer.alloc(bytes.length, "noise"),
  "cut short": (bytes) => bytes.subarray(0, 6000),
  emptied: () => Buffer.alloc(0),
};

test.each(Object.keys(damages))("a store that was %s is repaired", (damage) => {
  const env = project();
  const file = stateFile(env);
  fs.writeFileSync(file, damages[damage](fs.readFileSync(file)));
  fs.rmSync(`${file}-wal`, { force: true });

  const host = new Antigravity(env);
  expect(host.prompt("hello")).toEqual([]);
  expect(host.run("ballast note note-1").code).toBe(0);
  expect(env.ballast(["inbox"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("ballast repair"),
  });
  expect(env.ballast(["doctor"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("ballast repair"),
  });

  env.json(["repair"]);
  expect(proof(env)).toBe("proven");
  expect(notes(env)).toEqual(["note-1"]);
  env.remove("app.txt");
  env.json(["backup", "restore", "--yes"]);
  expect(env.read("app.txt")).toBe("first\n");
  expect(env.json(["repair"])).toMatchObject({ set_aside: null, backups: { ok: true } });
});
