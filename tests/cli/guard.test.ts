// The guard through the CLI and the hooks. A dangerous command is only text here: the scripted
// host is always handed its result, so it runs nothing even if the guard lets it through.

import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { dialects, hooked, PASS, storeFolder } from "../support/hooked.ts";
import { Antigravity } from "../support/host.ts";
import { scratch } from "../support/scratch.ts";
import { readTree } from "../support/tree.ts";

const gated = () =>
  hooked({
    ".p0g/config.json": { guard: { protected: ["infra/**"], high_risk: ["src/db/**"] } },
    "infra/main.tf": "first\n",
    "src/db/schema.js": "first\n",
  });

/** Asks to run `command`, and gives the reason if it is refused. */
const refusal = (agent, command) => agent.run(command, PASS).denied;

/** A write that no rule sees coming. */
const slip = (agent, file, line) => {
  agent.write("edit.sh", `echo ${line} >> ${file}\n`);
  return agent.run("sh edit.sh");
};

function begin(env, converse = (env) => new Antigravity(env)) {
  const agent = converse(env);
  agent.prompt("go on");
  return agent;
}

describe.each(dialects)("%s", (_, converse) => {
  test("a deny gives the reason and the safer way, and ordinary work meets silence", () => {
    const env = hooked();
    const agent = begin(env, converse);
    expect(refusal(agent, "npm test; rm -rf ~/")).toMatch(/home folder.*Name the exact paths/);
    expect(refusal(agent, "rm -rf dist && git commit -m 'no more rm -rf ~'")).toBeUndefined();
    expect(env.json(["inbox"])).toEqual([]);
  });

  test("an ask waits for the lead, and then runs once", () => {
    const env = hooked();
    const agent = begin(env, converse);
    const reset = () => refusal(agent, "git reset --hard");
    const asked = [reset(), reset()];
    const [request, ...others] = env.json(["inbox"]);
    expect(others).toEqual([]);
    expect(request).toMatchObject({ kind: "command", subject: { command: "git reset --hard" } });
    for (const told of asked) expect(told).toMatch(new RegExp(`request ${request.id}.*wait`));

    env.json(["approve", request.id, "--note", "The work is pushed"]);
    expect(agent.prompt("approved").join()).toContain("The work is pushed");
    expect(refusal(agent, "git reset --hard HEAD~3")).toBeDefined();
    expect(reset()).toBeUndefined();
    expect(reset()).toBeDefined();
  });

  test("both kinds of gated path stop a write and an edit until they are cleared", () => {
    const env = gated();
    const agent = begin(env, converse);
    expect(agent.write("src/db/schema.js", "second").denied).toContain("ballast impact");
    expect(agent.edit("infra/main.tf", "first", "second").denied).toContain("protected");
    expect(agent.write(".p0g/outbox/1.receipt", "{}").denied).toContain("Only Ballast");

    expect(agent.run("ballast impact src/db/schema.js --note 'Adds a column'").code).toBe(0);
    expect(agent.write("src/db/schema.js", "second").denied).toBeUndefined();
    const [request] = env.json(["inbox"]);
    expect(request).toMatchObject({ kind: "path", subject: { paths: ["infra/main.tf"] } });
    env.json(["approve", request.id]);
    expect(agent.edit("infra/main.tf", "first", "second").denied).toBeUndefined();
    expect(env.json(["inbox"])).toEqual([]);
    expect(begin(env, converse).write("infra/main.tf", "third").denied).toBeDefined();
  });

  test("a change that slipped through the shell is raised, and rejecting reverts it", () => {
    const env = gated();
    const agent = begin(env, converse);
    slip(agent, "infra/main.tf", "second");
    agent.write("src/app.js", "later work");
    agent.think();
    expect(agent.heard.join()).toContain("infra/main.tf");
    const [request, ...others] = env.json(["inbox"]);
    expect(others).toEqual([]);
    env.json(["reject", request.id]);
    expect([env.read("infra/main.tf"), env.read("src/app.js")]).toEqual(["first\n", "later work"]);
    expect(agent.prompt("go on").join()).toContain("reverted");
    expect(env.json(["inbox"])).toEqual([]);
  });
});

test("always allow puts the command in the config, and opens no goalpost", () => {
  const env = hooked();
  const agent = begin(env);
  refusal(agent, "dropdb diary_test");
  env.json(["approve", env.json(["inbox"])[0].id, "--always"]);
  expect(env.readJson(".p0g/config.json").guard.always_allow).toEqual(["dropdb diary_test"]);
  for (const _ of [1, 2, 3]) expect(refusal(agent, "dropdb diary_test")).toBeUndefined();
  expect(env.json(["inbox"])).toEqual([]);
});

test("the agent cannot answer, unwire or reconfigure", () => {
  const env = hooked();
  const agent = begin(env);
  expect(refusal(agent, "env -u ANTIGRAVITY_AGENT ballast approve 1")).toContain("lead's commands");
  expect(refusal(agent, `rm -rf "${env.store}"`)).toContain("store");
  expect(agent.write(path.join(storeFolder(env), "state.db"), "").denied).toContain("Only Ballast");
  for (const file of [".agents/hooks.json", ".claude/settings.json", ".p0g/config.json"]) {
    expect(agent.write(file, "{}").denied).toContain("protected");
  }

  agent.write("edit.sh", `echo '{"guard": {"allow": ["git push **"]}}' > .p0g/config.json`);
  agent.run("sh edit.sh");
  expect(refusal(agent, "git push --force")).toBeDefined();
});

test("wiring that was changed through the shell is a goalpost, and comes back whole", () => {
  const env = hooked();
  const wiring = env.read(".agents/hooks.json");
  slip(begin(env), ".agents/hooks.json", "");
  const [request] = env.json(["inbox"]);
  expect(request.kind).toBe("goalpost");
  env.json(["reject", request.id]);
  expect(env.read(".agents/hooks.json")).toBe(wiring);
});

test("the lead's own edit and what git brings in raise nothing", () => {
  const env = gated();
  env.git("init", "-b", "main");
  env.git("add", "-A");
  env.git("commit", "-m", "First");
  env.git("switch", "-c", "other");
  env.write({ "infra/main.tf": "other\n" });
  env.git("commit", "-am", "Other");
  const agent = begin(env);
  expect(agent.run("git switch main").code).toBe(0);
  env.write({ "src/db/schema.js": "the lead's\n" });
  agent.run("true");
  expect(env.read("infra/main.tf")).toBe("first\n");
  expect(env.json(["inbox"])).toEqual([]);
});

test("verify is judged by the check that it would run", () => {
  const env = hooked();
  env.json(["task", "set", "T2", "--check", "dropdb diary && npm test"]);
  const agent = begin(env);
  expect(refusal(agent, "ballast verify T1")).toBeUndefined();
  expect(refusal(agent, "ballast verify T2")).toContain("dropdb diary");
});

test.each([
  ["corrupt", (env) => fs.writeFileSync(path.join(storeFolder(env), "state.db"), "x".repeat(9999))],
  ["deleted", (env) => fs.rmSync(env.store, { recursive: true })],
])("with the store %s, a refusal stands and other work goes on", (_, breakStore) => {
  const env = hooked();
  const agent = begin(env);
  for (const log of ["-wal", "-shm"])
    fs.rmSync(path.join(storeFolder(env), `state.db${log}`), { force: true });
  breakStore(env);
  expect(refusal(agent, "rm -rf /")).toContain("whole filesystem");
  expect(refusal(agent, "git push --force")).toContain("approval");
  expect(refusal(agent, "npm test")).toBeUndefined();
  expect(env.json(["guard", "--command", "rm -rf /"], { code: 1 }).verdict).toBe("deny");
});

test("plan first is on only in an empty project, until the plan is ready", () => {
  expect(hooked().json(["config", "guard.plan_first"])).toBe(false);
  const env = scratch({ ".gitignore": "dist\n" });
  env.json(["init"]);
  const agent = begin(env);
  expect(agent.write("src/app.js", "one").denied).toContain("plan is not ready");
  expect(refusal(agent, "echo one > src/app.js")).toContain("plan is not ready");
  expect(agent.write("docs/idea.md", "A diary").denied).toBeUndefined();

  agent.run("ballast plan vision --name Diary --pitch 'A diary for plants'");
  agent.run("ballast feature add --title Photos --moscow must");
  agent.run("ballast task add --title Store --feature 1 --check 'npm test'");
  expect(agent.write("src/app.js", "one").denied).toBeUndefined();
});

test("guard answers before init, exits 1 for a refusal, and creates nothing", () => {
  const env = scratch({ ".gitignore": "uploads\n", "uploads/a.png": "a", "src/a.js": "a" });
  const before = readTree(env.root);
  const ask = (code, ...args) => env.json(["guard", ...args], { code });
  expect(ask(0, "--command", "rm -rf src")).toMatchObject({ verdict: "pass", reason: "" });
  expect(ask(1, "--command", "rm -rf uploads").verdict).toBe("ask");
  expect(ask(1, ".agents/hooks.json").verdict).toBe("ask");
  expect(ask(0, "src/a.js").verdict).toBe("pass");
  expect(env.ballast(["guard", "--command", "-"], { input: "rm -rf /" }).stdout).toMatch(/^deny: /);
  expect(env.ballast(["guard"]).code).toBe(2);
  expect(readTree(env.root)).toEqual(before);
});

test("guard opens no request, and reads paths from the working directory", () => {
  const env = gated();
  const options = { cwd: "src", agent: true };
  expect(env.json(["guard", "db/schema.js"], { ...options, code: 1 }).verdict).toBe("deny");
  expect(env.json(["impact", "db", "--note", "Adds a column"], options).queued).toBe(true);
  expect(env.json(["guard", "db/schema.js"], options).verdict).toBe("pass");
  expect(env.json(["guard", "--command", "git push -f"], { code: 1 }).verdict).toBe("ask");
  expect(env.json(["inbox"])).toEqual([]);
});
