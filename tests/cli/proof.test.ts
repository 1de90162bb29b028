// The agent's loop through the real binary, with the store out of the agent's reach.

import { once } from "node:events";
import { expect, test } from "vitest";
import { finished } from "../support/chance.ts";
import { Antigravity } from "../support/host.ts";
import { scratch } from "../support/scratch.ts";

const agent = { agent: true };

function project(check, files = {}) {
  const env = scratch({
    "prd.json": {
      project: { name: "Greeter", status: "ready_for_execution" },
      tasks: [
        { id: 1, description: "Greet by name", passes: false, verification_cmd: check },
        { id: 2, description: "Say goodbye", passes: false, dependencies: [1] },
      ],
    },
    "greet.sh": "echo Hello\n",
    "test.sh": 'out=$(sh greet.sh Ada); echo "got $out"; [ "$out" = "Hello Ada" ]\n',
    ...files,
  });
  env.json(["init"]);
  return env;
}

const first = (env, options) => env.json(["status"], options).tasks[0];
const flags = (env) => first(env).flags.map((flag) => flag.code);
const SOLUTION = 'echo "Hello $1"\n';

test("a task goes from pending to proven, earlier and regressed", () => {
  const env = project("sh test.sh");
  expect(env.json(["next"], agent).task.id).toBe("1");
  expect(env.ballast(["start", "1"], agent).code).toBe(0);
  expect(first(env)).toMatchObject({ state: "in_progress", proof: "none" });

  env.write({ "greet.sh": SOLUTION });
  expect(env.json(["verify", "1"], agent)).toMatchObject({ passed: true, queued: true });
  for (const who of [agent, {}]) {
    expect(first(env, who)).toMatchObject({ state: "passed", proof: "proven" });
  }
  expect(env.readJson("prd.json").tasks[0].passes).toBe(true);
  expect(env.read("progress.txt")).toMatch(/\[DONE\] Task 1 \(Greet by name\)/);

  env.write({ "greet.sh": "echo Bye\n" });
  expect(first(env).proof).toBe("earlier");
  expect(env.json(["verify", "--all"], { ...agent, code: 1 }).failed).toEqual(["1"]);
  expect(first(env).proof).toBe("regressed");
  expect(env.json(["next"], agent).task.id).toBe("1");
});

test("the third failure blocks, and the lead's note reaches the next model call", () => {
  const env = project("sh test.sh");
  const host = new Antigravity(env);
  host.prompt("work on the plan");
  host.run("ballast start 1");
  const key = `ghp_${"a1B2".repeat(9)}`;
  for (const attempt of [1, 2, 3]) {
    host.write("greet.sh", `echo try ${attempt} ${key}\n`);
    const { code, output } = host.run("ballast verify 1");
    expect(code).toBe(1);
    expect(output).not.toContain(key);
  }
  expect(env.read("errors.log")).toContain("got try 3");
  expect(env.read("errors.log")).not.toContain(key);
  const [request] = env.json(["inbox"]);
  expect(request).toMatchObject({ kind: "blocked", task: "1" });

  expect(env.ballast(["approve", request.id], agent).code).toBe(1);
  env.json(["approve", request.id, "--note", "The name is the first argument"]);
  expect(host.think().join()).toContain("The name is the first argument");
  expect(env.json(["next"], agent).task.id).toBe("1");
});

test("the agent's bare claim is not done", () => {
  const env = project("sh test.sh");
  const host = new Antigravity(env);
  host.prompt("hello");
  host.write("prd.json", env.read("prd.json").replace('"passes": false', '"passes": true'));
  expect(first(env)).toMatchObject({ state: "passed", proof: "claimed" });
  expect(env.json(["next"], agent).task.id).toBe("1");
});

/** Does task 1 under the hooks, writing `files`. */
function work(env, files) {
  const host = new Antigravity(env);
  host.prompt("work on the plan");
  host.run("ballast start 1");
  for (const [name, content] of Object.entries(files)) host.write(name, content);
  host.run("ballast verify 1");
  return host;
}

test("honest work has no flag", () => {
  const env = project("sh test.sh");
  work(env, { "greet.sh": SOLUTION });
  expect(first(env)).toMatchObject({ proof: "proven", flags: [] });
});

test("a placeholder holds the task until it is mended, and the agent is told", () => {
  const env = project("sh test.sh");
  const host = work(env, { "greet.sh": `# TODO: trim the name\n${SOLUTION}` });
  expect(first(env).proof).toBe("claimed");
  expect(host.think().join()).toContain("greet.sh:1");
  expect(env.json(["inbox"])).toMatchObject([{ kind: "signoff", task: "1" }]);

  host.write("greet.sh", SOLUTION);
  host.run("ballast verify 1");
  expect(first(env)).toMatchObject({ proof: "proven", flags: [] });
  expect(env.json(["inbox"])).toEqual([]);
});

test("leaving out start hides no change of the turn", () => {
  const env = project("sh test.sh");
  env.json(["task", "set", "2", "--check", "sh bye.sh"]);
  const host = new Antigravity(env);
  host.prompt("do both tasks");
  host.write("greet.sh", SOLUTION);
  host.run("ballast verify 1");
  host.write("bye.sh", "# TODO: say it\n");
  host.run("ballast verify 1");
  host.run("ballast verify 2");
  expect(env.json(["status"]).tasks).toMatchObject([
    { proof: "proven", flags: [] },
    { proof: "claimed", flags: [{ code: "placeholder" }] },
  ]);
  env.json(["rollback", "2", "--yes"]);
  expect([env.exists("bye.sh"), env.read("greet.sh")]).toEqual([false, SOLUTION]);
});

test("approving a late rollback shows what it would change first", () => {
  const env = project("sh test.sh");
  work(env, { "greet.sh": SOLUTION });
  env.json(["rollback", "1"], agent);
  env.write({ "notes.md": "Written since\n" });
  const [{ id }] = env.json(["inbox"]);
  expect(env.ballast(["approve", id])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/overwrite +greet.sh/),
  });
  expect(env.read("greet.sh")).toBe(SOLUTION);
  env.json(["approve", id, "--yes"]);
  expect(env.read("greet.sh")).toBe("echo Hello\n");
});

test("a check that cannot fail holds the task until the lead signs it off", () => {
  const env = project("sh test.sh || true");
  expect(env.ballast(["verify", "1"], agent)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("can never fail"),
  });
  expect(first(env).proof).toBe("claimed");
  env.json(["approve", env.json(["inbox"])[0].id]);
  expect(first(env).proof).toBe("signed_off");
});

test("rewriting the check's script, and skipping a test, are flagged", () => {
  const env = project("sh test.sh", { "a.test.js": 'test("a", () => {});\n' });
  work(env, { "test.sh": "sh greet.sh\n", "a.test.js": 'test.skip("a", () => {});\n' });
  expect(flags(env).sort()).toEqual(["check_rewritten", "tests_weakened"]);
  expect(first(env).proof).toBe("proven");
});

test("a shallow check that passed before the work is flagged twice", () => {
  const env = project("test -f greet.sh");
  work(env, { "greet.sh": SOLUTION });
  expect(flags(env).sort()).toEqual(["existence_only", "passed_before"]);
});

test("work that no backup preceded is flagged", () => {
  const env = project("sh test.sh");
  env.write({ "notes.md": "Changed since the first backup\n" });
  env.json(["start", "1"], agent);
  env.write({ "greet.sh": SOLUTION });
  env.json(["verify", "1"], agent);
  expect(flags(env)).toEqual(["no_backup"]);
});

test("a check's output comes as it is written, and Ctrl-C records nothing", async () => {
  const env = project("echo under way; sleep 600");
  const child = env.start(["verify", "1"], agent);
  const ended = finished(child);
  const [line] = await once(child.stderr, "data");
  expect(line).toContain("under way");
  child.kill("SIGINT");
  expect((await ended).code).toBe(2);
  expect(first(env)).toMatchObject({ state: "pending", attempts: 0 });
});

test("text from the plan and from a check cannot drive the terminal", () => {
  const env = project("printf '\\033]0;title\\007\\033[2J'; exit 1");
  env.json(["task", "set", "1", "--title", "Clear \u001b[2J the screen"]);
  for (const command of [["status"], ["next"], ["verify", "1"], ["log"]]) {
    const { stdout, stderr } = env.ballast(command);
    expect(stdout).not.toBe("");
    expect(stdout + stderr).not.toContain("\u001b");
  }
});

test("the loop reads well in a terminal", () => {
  const env = project("sh test.sh");
  const say = (...args) => {
    const { stdout, stderr } = env.ballast(args, { env: { BALLAST_NOW: "2030-01-01T09:00:00Z" } });
    return `$ ballast ${args.join(" ")}\n${stderr}${stdout}`;
  };
  const before = [say("next"), say("start", "1"), say("verify", "1"), say("start", "2")];
  env.write({ "greet.sh": SOLUTION });
  const after = [say("verify", "1"), say("verify", "11"), say("verify", "2"), say("status")];
  expect([...before, ...after, say("inbox")].join("\n")).toMatchSnapshot();
});
