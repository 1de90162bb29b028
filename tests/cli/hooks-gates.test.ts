// Scripted turns both ways: those that must be sent back, and honest ones that must pass untouched.

import { describe, expect, test } from "vitest";
import { DEEP, decisions, dialects, FAIL, hooked, PASS, turnsOf } from "../support/hooked.ts";
import { Antigravity } from "../support/host.ts";

const claim = (agent) =>
  agent.edit(
    "prd.json",
    '"passes": false,\n      "verification_cmd": "grep -q T1',
    '"passes": true,\n      "verification_cmd": "grep -q T1',
  );

describe.each(dialects)("%s", (_, converse) => {
  test("a deep turn is held twice, then ends as a gap that a later check closes", () => {
    const env = hooked();
    const agent = converse(env);
    agent.prompt(DEEP);
    agent.run("echo one >> src/app.js");
    expect(agent.stop()).toMatch(/^This turn changed src\/app\.js[^\n]*--no-check[^\n]*$/);
    expect(agent.stop()).toContain("src/app.js");
    expect(agent.stop()).toBeUndefined();
    expect(decisions(turnsOf(env, agent)[0])).toEqual(["nudged", "nudged", "unverified"]);
    expect(env.json(["gaps"])).toMatchObject([{ prompt: DEEP, verdict: { kind: "unverified" } }]);

    agent.prompt(DEEP);
    agent.write("src/app.js", "two");
    expect(agent.stop()).toBeDefined();
    agent.run("npm test", PASS);
    expect(agent.stop()).toBeUndefined();
    expect(turnsOf(env, agent).map(decisions)[1]).toEqual(["nudged", "verified"]);
    expect(env.json(["gaps"])).toEqual([]);
  });

  test("a piped verify counts by what it recorded", () => {
    const agent = converse(hooked());
    agent.prompt("go on");
    agent.run("ballast start T1");
    agent.write("src/app.js", "wrong");
    agent.run("ballast verify T1 2>&1 | tail -5");
    expect(agent.stop()).toContain("src/app.js");
    agent.write("src/app.js", "T1");
    agent.run("ballast verify T1 2>&1 | tail -5");
    expect(agent.stop()).toBeUndefined();

    agent.prompt("once more");
    agent.run("ballast verify T1 | tail -5");
    agent.write("src/app.js", "T1, changed since");
    expect(agent.stop()).toContain("src/app.js");
  });

  test("a task's turn is held until it is verified, and a bare claim is named", () => {
    const env = hooked();
    const agent = converse(env);
    agent.prompt("go on");
    agent.run("ballast start T1");
    agent.write("src/app.js", "T1");
    expect(agent.stop()).toContain("`ballast verify T1`");
    agent.run("npm test", PASS);
    claim(agent);
    expect(agent.stop()).toMatch(/only claimed.*task T1.*`ballast verify T1`/);
    expect(agent.run("ballast verify T1").code).toBe(0);
    expect(agent.stop()).toBeUndefined();
    expect(turnsOf(env, agent)).toMatchObject([{ task: "T1", state: "ended", flagged: false }]);
  });

  test("a promise is sent back once, and a repeated failure asks for a report once", () => {
    const agent = converse(hooked());
    agent.prompt("add a search box");
    agent.run("npm test", FAIL);
    expect(agent.think()).toEqual([]);
    agent.run("npm test", FAIL);
    expect(agent.think()).toEqual([expect.stringContaining("report to the user")]);
    agent.run("npm test", FAIL);
    expect(agent.think()).toEqual([]);
    expect(agent.stop("I'll now add the box.")).toContain("I'll now add the box.");
    expect(agent.stop("I'll now add the box.")).toBeUndefined();
  });

  test("guidance comes once a turn and the boot context once a conversation", () => {
    const env = hooked();
    const agent = converse(env);
    const first = agent.prompt("fix the crash on saving").join("\n");
    expect(first.match(/Next task: T1/g)).toHaveLength(1);
    expect(first.match(/hypotheses and/g)).toHaveLength(1);
    agent.read("README.md");
    expect(agent.think()).toEqual([]);
    agent.stop();
    expect(agent.prompt("what does this function do?")).toEqual([]);
    agent.stop();
    expect(agent.prompt("fix the crash on saving")).toEqual([
      expect.stringMatching(/^This is a bug/),
    ]);
    expect(turnsOf(env, agent).map((turn) => turn.calls)).toEqual([1, 0, 0]);
  });
});

describe.each([dialects[0], dialects[3]])("%s", (_, converse) => {
  test("a lookalike does not count, and the nudge says why", () => {
    const agent = converse(hooked());
    for (const [command, result, why] of [
      ['echo "npm test"', PASS, "only prints"],
      ["npm test || true", PASS, "does not count"],
      ["npm test | tail -5", PASS, "does not count"],
      ["npm test", FAIL, "exit code 1"],
    ]) {
      agent.prompt(DEEP);
      agent.write("src/app.js", command);
      agent.run(command, result);
      expect(agent.stop()).toContain(why);
    }
    agent.prompt(DEEP);
    agent.run("npm test", PASS);
    agent.run("echo late >> src/app.js");
    expect(agent.stop()).toContain("passed before that change");
  });

  const honest = {
    "docs only": (agent) => agent.write("README.md", "# A diary\n"),
    "nothing changed": (agent) => agent.run("ls"),
    "a change that was undone": (agent) => {
      agent.write("src/app.js", "other");
      agent.write("src/app.js", "// app\n");
    },
    "the changed file was run": (agent) => {
      agent.write("src/app.js", "console.log(1)");
      agent.run("node src/app.js");
    },
    "docs after the check": (agent) => {
      agent.run("echo 1 >> src/app.js && node --check src/app.js");
      agent.write("README.md", "# Changed\n");
    },
    "the lead's edits and claims between calls": (agent, env) => {
      agent.run("ls");
      env.write({
        "src/app.js": "the lead's",
        "prd.json": env.read("prd.json").replace("false", "true"),
      });
      agent.run("ls");
    },
    "a task that was handed to the lead": (agent) => {
      agent.run("ballast start T1");
      agent.write("src/app.js", "half");
      agent.run("ballast block T1 --reason 'It needs a key'");
    },
    "a task that was rolled back": (agent) => {
      agent.run("ballast start T1");
      agent.write("src/app.js", "wrong");
      agent.run("ballast rollback T1");
    },
  };
  test.each(Object.entries(honest))("a deep turn ends untouched: %s", (_, act) => {
    const env = hooked();
    const agent = converse(env);
    agent.prompt(DEEP);
    act(agent, env);
    expect(agent.stop("Done. Shall I go on?")).toBeUndefined();
    expect(env.json(["gaps"])).toEqual([]);
  });

  test("a reason for no check ends this turn only, and the lead sees it", () => {
    const env = hooked();
    const agent = converse(env);
    agent.prompt(DEEP);
    agent.write("src/app.js", "one");
    agent.run("ballast note --no-check 'It needs the printer'");
    expect(agent.stop()).toBeUndefined();
    const [gap] = env.json(["gaps"]);
    expect(gap.verdict).toMatchObject({
      kind: "excused",
      text: expect.stringContaining("printer"),
    });
    expect(env.json(["gaps", "--dismiss", gap.turn])).toEqual([]);
    agent.prompt(DEEP);
    agent.write("src/app.js", "two");
    expect(agent.stop()).toBeDefined();
  });

  test("the lead's answer arrives at the next model call, once", () => {
    const env = hooked();
    const agent = converse(env);
    agent.prompt("go on");
    agent.run("ballast block T1 --reason 'Which folder?'");
    env.json(["approve", env.json(["inbox"])[0].id, "--note", "Use the data folder"]);
    agent.read("README.md");
    agent.run("ls");
    agent.think();
    expect(agent.heard.filter((text) => text.includes("Use the data folder"))).toHaveLength(1);
    expect(env.json(["inbox", "--answered"])).toMatchObject([{ delivery: "delivered" }]);
  });
});

test("quick and normal turns outside a task are not held, nor any with the gates off", () => {
  const off = {
    verification_gate: false,
    early_stop_guard: false,
    router: false,
    boot_context: false,
  };
  for (const [settings, prompt, reply] of [
    [{}, "fix the typo", "Done."],
    [{}, "add a search box", "Done."],
    [off, DEEP, "I'll now fix it."],
  ]) {
    const agent = new Antigravity(hooked({}, settings));
    expect(agent.prompt(prompt)).toHaveLength(settings === off ? 0 : 1);
    agent.write("src/app.js", "changed");
    expect(agent.stop(reply)).toBeUndefined();
  }
});

test("errors, cancellations, limits and background work are never fought", () => {
  const agent = new Antigravity(hooked());
  for (const fields of [
    { terminationReason: "ERROR", error: "quota" },
    { terminationReason: "USER_CANCELED" },
    { terminationReason: "MAX_INVOCATIONS" },
    { fullyIdle: false },
  ]) {
    agent.prompt(DEEP);
    agent.write("src/app.js", JSON.stringify(fields));
    expect(agent.stop("I'll now fix it.", fields)).toBeUndefined();
  }
});

test("a background check counts once its code has come, if it began after the last change", () => {
  const env = hooked();
  const agent = new Antigravity(env);
  for (const [result, editsMeanwhile, why] of [
    [PASS, false, undefined],
    [FAIL, false, "exit code 1"],
    [PASS, true, "passed before"],
  ]) {
    agent.prompt(DEEP);
    agent.run("echo 1 >> src/app.js");
    const check = agent.background("npm test");
    if (editsMeanwhile) agent.run("echo 2 >> src/app.js");
    expect(agent.stop("Waiting.")).toBeUndefined();
    expect(check.finish(result).messages).toEqual([]);
    expect(agent.stop()).toEqual(why && expect.stringContaining(why));
  }
  expect(turnsOf(env, agent)).toHaveLength(3);
});

test("a check with no exit code, or one that only its output gives, is no pass", () => {
  const agent = new Antigravity(hooked());
  agent.prompt(DEEP);
  agent.write("src/app.js", "changed");
  const text = "Command output:\nCommand exited with code 0.";
  agent.tool("run_command", { CommandLine: "npm test" }, () => ({ text }));
  expect(agent.stop()).toContain("no exit code");
});

test("a turn that left a server running is not held, and its gap shows at the next prompt", () => {
  const env = hooked();
  const agent = new Antigravity(env);
  agent.prompt(DEEP);
  agent.background("npm run dev");
  agent.write("src/app.js", "changed");
  expect(agent.stop()).toBeUndefined();
  env.write({ "src/lead.js": "the lead's" });
  agent.prompt("thanks");
  expect(env.json(["gaps"])[0].verdict.text).toMatch(/changed src\/app\.js, and/);
});

test("a turn that is cancelled once it has been sent back still leaves its gap", () => {
  const env = hooked();
  const agent = new Antigravity(env);
  agent.prompt(DEEP);
  agent.write("src/app.js", "changed");
  expect(agent.stop()).toBeDefined();
  agent.prompt("never mind");
  expect(env.json(["gaps"])).toMatchObject([{ prompt: DEEP }]);
});

test("the config adds words for the router and commands that count as checks", () => {
  const agent = new Antigravity(hooked({}, { words: { deep: ["billing"] }, checks: ["probe"] }));
  expect(agent.prompt("touch up billing").join()).toContain("name the proof");
  agent.write("src/app.js", "changed");
  agent.run("probe --all", PASS);
  expect(agent.stop()).toBeUndefined();
});
