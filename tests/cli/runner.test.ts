import fs from "node:fs";
import path from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { finished } from "../support/chance.ts";
import { eventually } from "../support/eventually.ts";
import { hung, installAgent, launches } from "../support/headless.ts";
import { Antigravity } from "../support/host.ts";
import { scratch } from "../support/scratch.ts";

/** A task is done when its script, `ID.sh`, succeeds. */
const task = (id, more) => ({
  id,
  title: `Write script ${id}`,
  passes: false,
  check: `sh ${id}.sh`,
  ...more,
});

function project(tasks, files = {}) {
  const env = scratch({ "prd.json": { tasks }, ...files });
  env.json(["init"]);
  return env;
}

function honest({ agent, task }) {
  if (!task) return agent.run("ballast verify --all");
  agent.run(`ballast start ${task}`);
  agent.write(`${task}.sh`, "exit 0\n");
  agent.run(`ballast verify ${task}`);
}

/** Installs an agent that is `honest` unless `behave` returns something. */
const agentThat = (env, behave = () => {}, options = {}) =>
  installAgent(env, `(given) => (${behave})(given) ?? (${honest})(given)`, options);

function begin(env, args = []) {
  const child = env.start(["--json", "run", ...args]);
  onTestFinished(() => child.kill("SIGKILL"));
  return { child, ended: finished(child) };
}

const stateOf = (env, id) => env.json(["status"]).tasks.find((task) => task.id === id);
const order = (env) => launches(env).map((launch) => launch.task ?? "all");
const outcomes = (run) => run.runs.map((agent) => agent.outcome);
const reaches = (env, stage) => eventually(() => env.json(["run", "status"]).stage === stage);

describe("what counts", () => {
  test("each task gets a fresh agent that is told only what it needs, and a last one verifies all", () => {
    const check = "sh a.sh && echo $ANTIGRAVITY_AGENT >>../ran";
    const env = project([task("b", { dependencies: ["a"] }), task("a", { check })], {
      "AGENTS.md": "Indent with tabs.\n",
    });
    env.json(["note", "Dates are in UTC"]);
    agentThat(env);
    const run = env.json(["run", "--model", "swift", "--", "--effort", "high"]);
    expect([run.end, outcomes(run)]).toEqual(["completed", ["passed", "passed", "passed"]]);
    expect(order(env)).toEqual(["a", "b", "all"]);
    expect(new Set(run.runs.map((agent) => agent.conversation)).size).toBe(3);
    expect(env.json(["status"]).tasks.map((task) => task.proof)).toEqual(["proven", "proven"]);
    // Both passes were the agent's: the runner ran no check.
    expect(env.read("../ran")).toBe("1\n1\n");

    const [{ prompt, args }] = launches(env);
    for (const part of ["Write script a", "Indent with tabs.", "Dates are in UTC"])
      expect(prompt).toContain(part);
    expect(prompt).not.toContain("script b");
    expect(args).toMatchObject({
      mode: "auto",
      model: "swift",
      effort: "high",
      "add-dir": env.project,
    });
    expect(args).not.toHaveProperty("dangerously-skip-permissions");
  });

  test("a liar is blocked on its third attempt and rolled back, and independent work goes on", () => {
    const env = project([task("a"), task("b", { dependencies: ["a"] }), task("c")], {
      "kept.txt": "mine\n",
    });
    agentThat(env, ({ agent, task, attempt }) => {
      if (task !== "a") return;
      agent.write("kept.txt", `spoilt ${attempt}\n`);
      return agent.edit(
        "prd.json",
        '"passes": false,\n      "check": "sh a.sh"',
        '"passes": true,\n      "check": "sh a.sh"',
      );
    });
    const run = env.json(["run"], { code: 1 });
    expect(order(env)).toEqual(["a", "a", "a", "c", "all"]);
    expect([run.end, outcomes(run)]).toEqual([
      "blocked",
      ["failed", "failed", "blocked", "passed", "passed"],
    ]);
    expect(launches(env)[1].prompt).toContain("marked the task as passed");
    expect(stateOf(env, "a")).toMatchObject({ state: "blocked", proof: "none", attempts: 3 });
    expect(env.json(["inbox"])).toMatchObject([{ kind: "blocked", task: "a" }]);
    expect(env.read("kept.txt")).toBe("mine\n");

    const [, backup] = run.runs[2].account.match(/backup (\d+) holds/);
    env.json(["backup", "restore", backup, "kept.txt", "--yes"]);
    expect(env.read("kept.txt")).toBe("spoilt 3\n");
  });

  test("an attempt is a whole agent, however often its check fails, and its exit code is nothing", () => {
    const env = project([task("a")]);
    agentThat(env, ({ agent, task, attempt, fail }) => {
      if (!task) return;
      agent.run("ballast start a");
      for (const code of attempt === 1 ? [1, 2, 3, 4] : [0]) {
        agent.write("a.sh", `echo wrong by ${code}; exit ${code}\n`);
        agent.run("ballast verify a");
      }
      return attempt === 1 || fail(3, "AGY_ERROR: the stream broke");
    });
    expect(outcomes(env.json(["run"]))).toEqual(["failed", "passed", "passed"]);
    expect(launches(env)[1].prompt).toMatch(/1 of 3 attempts used.*wrong by 4/s);
    expect(stateOf(env, "a")).toMatchObject({ proof: "proven", attempts: 0, flags: [] });
  });

  test("what an agent changed in the call that it died in is rolled back too", () => {
    const env = project([task("a")]);
    env.json(["config", "max_attempts", "1"]);
    agentThat(env, ({ agent, fail }) => {
      agent.begin("run_command", { CommandLine: "make" });
      agent.writeFile(agent.path("half.txt"), "half done\n");
      fail(139, "Segmentation fault");
    });
    expect(outcomes(env.json(["run"], { code: 1 }))).toEqual(["blocked"]);
    expect(env.exists("half.txt")).toBe(false);
  });

  test("a protected path is asked for once, and allowed for the task's next agent alone", () => {
    const env = project([task("a"), task("b", { dependencies: ["a"] })]);
    env.json(["config", "guard.protected", '["a.sh"]']);
    agentThat(env, ({ agent, task }) => void (task === "b" && agent.write("a.sh", "exit 1\n")));
    env.json(["run"], { code: 1 });
    const requests = env.json(["inbox"]);
    expect(requests.map((request) => request.kind)).toEqual(["path", "blocked"]);
    for (const { id } of requests) env.json(["approve", id]);
    env.json(["run"]);
    expect(env.read("a.sh")).toBe("exit 0\n");
  });

  test("a check that passes before the work is still flagged", () => {
    const env = project([task("a")], { "a.sh": "exit 0\n" });
    agentThat(env);
    env.json(["run"]);
    expect(stateOf(env, "a").flags).toMatchObject([{ code: "passed_before" }]);
  });

  test("what waits for a sign-off, or was blocked by its agent, is not tried again", () => {
    const env = project([task("a", { check: undefined }), task("b"), task("c")]);
    agentThat(env, ({ agent, task }) => {
      if (task === "c") return agent.run('ballast block c --reason "Which format?"');
      if (task !== "b") return;
      agent.run("ballast start b");
      agent.write("b.sh", "# TODO: the real thing\nexit 0\n");
      return agent.run("ballast verify b");
    });
    const run = env.json(["run"], { code: 1 });
    expect(outcomes(run).slice(0, 3)).toEqual(["awaits_lead", "awaits_lead", "blocked"]);
    expect(order(env).filter((task) => task !== "all")).toEqual(["a", "b", "c"]);
  });

  test("a regression found at the end is mended, and tasks that undo each other end up blocked", () => {
    const env = project([task("a"), task("b")]);
    agentThat(env, ({ agent, task }) => {
      if (task) agent.write(task === "a" ? "b.sh" : "a.sh", "exit 1\n");
    });
    const run = env.json(["run"], { code: 1 });
    expect(order(env).slice(0, 5)).toEqual(["a", "b", "all", "a", "all"]);
    expect(run.summary).toContain("later work keeps undoing it");
  });

  test("a last agent that only says it verified does not complete the run", () => {
    const env = project([task("a")]);
    agentThat(env, ({ task }) => (task ? undefined : "idle"));
    expect(env.json(["run"], { code: 1 }).end).toBe("unverified");
  });

  test("a goal's stories are run like tasks", () => {
    const env = project([task("a")]);
    env.json(["goal", "create", "Mend it"]);
    env.json(["goal", "add", "--title", "Look"]);
    env.json(["goal", "add", "--title", "Mend", "--check", "sh g1.2.sh"]);
    agentThat(env, ({ agent, task, prompt }) =>
      task === "g1.1" ? agent.run(prompt.match(/`(ballast goal verify.*?)`/)[1]) : undefined,
    );
    env.json(["run", "--goal", "g1"]);
    expect(order(env)).toEqual(["g1.1", "g1.2"]);
    expect(env.json(["goal", "status"]).goals[0].state).toBe("closed");
  });
});

describe("an agent that cannot work costs no attempt", () => {
  function refusal(env, args = []) {
    const { code, stderr } = env.ballast(["run", ...args]);
    expect(code).toBe(2);
    expect(stateOf(env, "a")).toMatchObject({ state: "pending", attempts: 0 });
    return stderr;
  }

  test("it is missing, and the project's own files cannot supply it", () => {
    const env = project([task("a")], { "bin/agy": "#!/bin/sh\ntouch ran\n" });
    fs.chmodSync(env.path("bin/agy"), 0o755);
    env.variables.PATH = ["bin", env.path("bin"), path.dirname(env.project)].join(path.delimiter);
    expect(refusal(env)).toContain("agy, was not found");
    expect(env.exists("ran")).toBe(false);
  });

  test("it is signed out", () => {
    const env = project([task("a")]);
    agentThat(env, undefined, { extra: { signedOut: true } });
    expect(refusal(env)).toContain("not signed in");
    expect(env.json(["run", "status"]).end).toBe("failed");
  });

  test("its quota runs out", () => {
    const env = project([task("a")]);
    agentThat(env, ({ fail }) => fail(3, 'AGY_ERROR: {"status":"RESOURCE_EXHAUSTED"}'));
    expect(refusal(env)).toContain("quota");
  });

  test("it does not take an argument", () => {
    const env = project([task("a")]);
    agentThat(env);
    expect(refusal(env, ["--", "--fast"])).toContain("did not start");
  });

  test("the host denies it every command", () => {
    const env = project([task("a")]);
    agentThat(env, ({ deny }) => deny("RunCommand"));
    expect(refusal(env)).toContain("RunCommand");
  });

  test("no hook fires, so it is ended at its first step, although another agent's hooks do fire", async () => {
    const env = project([task("a")]);
    const other = new Antigravity(env);
    other.prompt("Explain the plan");
    agentThat(env, ({ hang }) => hang(), { trusted: false });
    const { ended } = begin(env, ["--task-timeout", "5m"]);
    const { pid } = await hung(env);
    other.read("prd.json");
    process.kill(pid, "SIGKILL");
    expect(await ended).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("No hook fired"),
    });

    agentThat(env, ({ agent, hang }) => [agent.read("prd.json"), hang()], { trusted: false });
    expect(refusal(env)).toContain("No hook fired");
  });
});

describe("limits and orders", () => {
  const hangsFirst = ({ agent, task, attempt, hang }) => {
    if (task !== "a" || attempt > 1) return;
    agent.write("half.txt", "half done\n");
    return hang();
  };

  test("an agent that hangs is ended with all that it started, and has used an attempt", async () => {
    const env = project([task("a")]);
    agentThat(env, hangsFirst);
    const { ended } = begin(env, ["--task-timeout", "15s", "--max-tasks", "1"]);
    const { lives } = await hung(env);
    const run = JSON.parse((await ended).stdout);
    expect(run.runs[0]).toMatchObject({
      outcome: "failed",
      account: expect.stringContaining("after 15s"),
    });
    expect(lives()).toBe(false);
  }, 120_000);

  test("there is one runner, and a stop from elsewhere ends its agent at no cost", async () => {
    const env = project([task("a")]);
    agentThat(env, hangsFirst);
    const { ended } = begin(env);
    const { lives } = await hung(env);
    await eventually(() => env.json(["run", "status"]).steps.includes("Writes half.txt"));
    expect(env.ballast(["run"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("already"),
    });
    expect(env.ballast(["run", "stop"], { env: { ANTIGRAVITY_AGENT: "1" } }).code).toBe(1);

    env.json(["run", "stop"]);
    const { code, stdout } = await ended;
    expect([code, JSON.parse(stdout).end, lives()]).toEqual([1, "stopped", false]);
    expect([stateOf(env, "a").attempts, env.read("half.txt")]).toEqual([0, "half done\n"]);
  });

  test("a killed runner takes its agent with it, and the next goes on where it was", async () => {
    const env = project([task("b"), task("a"), task("c")]);
    agentThat(env, ({ task, attempt, hang }) => {
      if (task === "a" && attempt < 3) return attempt === 1 || hang();
    });
    const { child, ended } = begin(env);
    const { lives } = await hung(env);
    child.kill("SIGKILL");
    await ended;
    await eventually(() => !lives());
    expect(env.json(["run", "status"])).toMatchObject({ stage: "idle", end: "interrupted" });

    const run = env.json(["run"]);
    expect(run.runs[0]).toMatchObject({ task: { id: "a" }, attempt: 2, outcome: "passed" });
    expect(order(env)).toEqual(["b", "a", "a", "a", "c", "all"]);
  });

  test("with --wait it goes on by itself once the lead answers, and passes the guidance on", async () => {
    const env = project([task("a")]);
    agentThat(env, ({ task, prompt }) =>
      task && !prompt.includes("Use exit 0") ? "idle" : undefined,
    );
    const { ended } = begin(env, ["--wait"]);
    await reaches(env, "waiting");
    env.json(["approve", env.json(["inbox"])[0].id, "--note", "Use exit 0"]);
    expect((await ended).code).toBe(0);
    expect(order(env)).toEqual(["a", "a", "a", "a", "all"]);
  });

  test("--step pauses between tasks, and --max-tasks ends the run", async () => {
    const env = project([task("a"), task("b"), task("c")]);
    agentThat(env);
    const { ended } = begin(env, ["--step", "--max-tasks", "2"]);
    await reaches(env, "paused");
    expect(order(env)).toEqual(["a"]);
    env.json(["run", "resume"]);
    const { code, stdout } = await ended;
    expect([code, JSON.parse(stdout).end, order(env)]).toEqual([0, "task_limit", ["a", "b"]]);
  });

  test("--max-time ends the agent at no cost", () => {
    const env = project([task("a")]);
    agentThat(env, ({ hang }) => hang());
    expect(env.json(["run", "--max-time", "1s"], { code: 1 }).end).toBe("time_limit");
    expect(stateOf(env, "a").attempts).toBe(0);
  });

  test("defaults are the user's own, and skipping permissions is never among them", () => {
    const env = project([task("a")]);
    agentThat(env);
    env.json(["run", "defaults", "--model", "swift"]);
    expect(env.ballast(["run", "defaults", "--", "--dangerously-skip-permissions"]).code).toBe(2);
    expect(env.ballast(["run", "--max-time", "soon"]).stderr).toContain("not a length of time");
    env.json(["run", "--skip-permissions"]);
    expect(launches(env)[0].args).toMatchObject({
      model: "swift",
      "dangerously-skip-permissions": true,
    });
  });
});
