// What the hooks record, and whom they charge with it.

import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { finished } from "../support/chance.ts";
import {
  DEEP,
  dialects,
  FAIL,
  hook,
  hooked,
  PASS,
  paths,
  storeFolder,
  turnsOf,
} from "../support/hooked.ts";
import { Antigravity, Claude } from "../support/host.ts";

test.each(dialects)(
  "%s: a turn holds each call once, with its exit code and changes",
  (_, converse) => {
    const env = hooked();
    const agent = converse(env);
    agent.prompt("add a search box");
    agent.read("README.md");
    agent.write("src/search.js", "search");
    agent.run("mv src/app.js src/main.js; exit 3");
    agent.run("npm test", PASS);
    expect(agent.run("rm -rf /", PASS).denied).toBeDefined();
    agent.stop("It is in.");
    const [turn, ...others] = turnsOf(env, agent);
    expect(others).toEqual([]);
    expect(turn).toMatchObject({ prompt: "add a search box", reply: "It is in.", state: "ended" });
    expect(turn.steps).toMatchObject([
      { kind: "look", subject: "README.md", changes: [] },
      { kind: "write", changes: [{ path: "src/search.js", kind: "added" }] },
      { exit: { code: 3 }, changes: [{ kind: "removed" }, { path: "src/main.js", kind: "added" }] },
      { exit: { code: 0 }, check: { kind: "test", flaw: null } },
      { exit: { kind: "denied" } },
    ]);
    env.json(["backup", "restore", turn.backup, "--yes"]);
    expect([env.exists("src/app.js"), env.exists("src/search.js")]).toEqual([true, false]);
  },
);

test("both hosts give one history, which filters by task, conversation and text", () => {
  const env = hooked();
  const [one, other] = [new Antigravity(env), new Claude(env)];
  other.prompt("look at the Café page");
  other.run("ls src");
  other.stop();
  one.prompt("go on");
  one.run("ballast start T1");
  one.run("npm test", FAIL);
  const log = (...flags) => env.json(["log", ...flags]).map((entry) => entry.summary);
  expect(log()).toEqual(expect.arrayContaining(["ls src (exit 0)", "ballast start T1 (exit 0)"]));
  expect(log("--task", "T1").join()).not.toContain("ls src");
  expect(log("--task", "T1").join()).toContain("was started");
  expect(log("--conversation", other.id)).toEqual([
    "ls src (exit 0)",
    expect.stringContaining("Café"),
  ]);
  expect(log("--search", "%")).toEqual([]);
  expect(log("--limit", "2")).toHaveLength(2);
  expect(env.json(["log", "--conversations", "--search", "CAFÉ"])).toMatchObject([
    { host: "claude" },
  ]);
  expect(env.json(["log", "--conversations"]).map((it) => it.working)).toEqual([true, false]);
});

test("a subagent's work stays apart from its parent's, and so do the lead's answers", () => {
  const env = hooked();
  const parent = new Antigravity(env);
  parent.prompt(DEEP);
  parent.run("ballast block T1 --reason 'Which folder?'");
  const child = parent.subagent("add a search box");
  env.json(["approve", env.json(["inbox"])[0].id, "--note", "Use the data folder"]);
  child.write("src/search.js", "search");
  expect(child.stop()).toBeUndefined();
  expect(child.heard.join()).not.toContain("data folder");
  expect(parent.think().join()).toContain("data folder");
  expect(turnsOf(env, parent).map(paths)).toEqual([[]]);
  expect(turnsOf(env, child).map(paths)).toEqual([["src/search.js"]]);
  expect(env.json(["log", "--conversations", "--conversation", child.id])[0].parent).toBe(
    parent.id,
  );
});

test("where writers overlap, only a file that a call named is anybody's", () => {
  const env = hooked();
  const [one, other] = [new Antigravity(env), new Antigravity(env)];
  one.prompt(DEEP);
  other.prompt("add a search box");
  const slow = one.begin("run_command", { CommandLine: "sleep 5" });
  other.write("src/search.js", "search");
  other.run("echo shared > src/shared.js");
  slow.end("Command exited with code 0.");
  expect(one.stop()).toBeUndefined();
  expect(turnsOf(env, one).map(paths)).toEqual([[]]);
  expect(turnsOf(env, other).map(paths)).toEqual([["src/search.js"]]);
});

test("a task is not another conversation's work, until a new one takes it over", () => {
  const env = hooked();
  const [worker, bystander, heir] = [1, 2, 3].map(() => new Antigravity(env));
  worker.prompt("go on");
  worker.run("ballast start T1");
  bystander.prompt("add a footer");
  bystander.write("src/footer.js", "footer");
  expect(bystander.stop()).toBeUndefined();
  worker.stop();
  expect(heir.prompt("go on").join()).toContain("Current task: T1");
  heir.write("src/app.js", "wrong");
  expect(heir.stop()).toContain("ballast verify T1");
  env.write({ "src/lead.js": "the lead's" });
  heir.run("ballast rollback T1");
  expect(env.read("src/app.js")).toBe("// app\n");
  expect([env.exists("src/footer.js"), env.exists("src/lead.js")]).toEqual([true, true]);
});

test("a cancelled call fires no hook, and is not charged with what the lead does next", () => {
  const env = hooked();
  const agent = new Antigravity(env);
  agent.prompt(DEEP);
  agent.begin("run_command", { CommandLine: "sleep 500" });
  env.write({
    "src/app.js": "the lead's",
    "prd.json": env.read("prd.json").replace("-q T1", "-q one"),
  });
  agent.prompt(DEEP);
  agent.run("ls");
  expect(agent.stop()).toBeUndefined();
  expect(turnsOf(env, agent)).toMatchObject([{ state: "interrupted", files: 0 }, { files: 0 }]);
  expect(env.json(["inbox"])).toEqual([]);
});

test("a call that was cancelled in another conversation does not hide this one's changes", () => {
  const env = hooked();
  const [left, agent] = [new Antigravity(env), new Antigravity(env)];
  left.prompt("build it");
  const { stepIdx } = left.begin("run_command", { CommandLine: "sleep 500" });
  left.record("MODEL", "GENERIC", { status: "CANCELED" }, stepIdx);
  agent.prompt(DEEP);
  agent.run("echo 1 >> src/app.js");
  expect(agent.stop()).toContain("src/app.js");
});

test("with no transcript, the payloads alone give turns", () => {
  const env = hooked();
  const base = { conversationId: "c", workspacePaths: [env.project], transcriptPath: "/missing" };
  const call = (lastUserInput, invocationNum) =>
    hook(env, "PreInvocation", { ...base, lastUserInput, invocationNum }).stdout;
  expect(call(DEEP, 0)).toContain("name the proof");
  expect(call(DEEP, 0) + call(DEEP, 1)).toBe("");
  expect(call("fix the crash", 0)).toContain("hypotheses");
  expect(turnsOf(env, { id: "c" }).map((turn) => turn.prompt)).toEqual([DEEP, "fix the crash"]);
});

test("a result that is written early or late still reaches its command", () => {
  const env = hooked();
  const agent = new Antigravity(env);
  agent.prompt(DEEP);
  const result = (code, stepIdx) =>
    agent.record("MODEL", "GENERIC", { content: `Command exited with code ${code}.` }, stepIdx);
  const call = (stepIdx) => {
    const fields = { stepIdx, toolCall: { name: "run_command", args: { CommandLine: "make" } } };
    for (const event of ["PreToolUse", "PostToolUse"]) agent.fire(event, fields);
  };
  result(4, 50);
  call(50);
  call(52);
  agent.stop();
  result(5, 52);
  agent.prompt("thanks");
  expect(turnsOf(env, agent)[0].steps.map((step) => step.exit.code)).toEqual([4, 5]);
});

test("a compacted transcript, and another hook's user message, begin no turn", () => {
  const env = hooked();
  const agent = new Antigravity(env);
  agent.prompt(DEEP);
  agent.write("src/app.js", "changed");
  const lines = fs.readFileSync(agent.transcript, "utf8").split("\n");
  fs.writeFileSync(agent.transcript, `${lines[0]}\n`);
  agent.record("SYSTEM_SDK", "USER_INPUT", { content: "fix the crash" });
  const fields = { invocationNum: 3, lastUserInput: "fix the crash" };
  expect(agent.fire("PreInvocation", fields).messages).toEqual([]);
  expect(agent.stop()).toContain("src/app.js");
  expect(turnsOf(env, agent)).toHaveLength(1);
});

test("secrets reach neither the store nor the debug payloads", () => {
  const env = hooked({}, { debug: true });
  const secret = `ghp_${"A1b2".repeat(9)}`;
  for (const agent of [new Antigravity(env), new Claude(env)]) {
    agent.prompt(`deploy with\n${secret}`);
    agent.run(`DB_PASSWORD=hunter22 ./deploy ${secret}`, { code: 1, output: `refused\n${secret}` });
    agent.stop(`I used ${secret}.`);
  }
  const files = fs.readdirSync(storeFolder(env), { recursive: true, withFileTypes: true });
  const kept = files
    .filter((file) => file.isFile())
    .map((file) => path.join(file.parentPath, file.name));
  expect(kept.filter((file) => /a1b2a1b2|hunter22/i.test(fs.readFileSync(file, "latin1")))).toEqual(
    [],
  );
  const payload = fs.readFileSync(path.join(storeFolder(env), "debug/antigravity-PreToolUse.json"));
  expect(JSON.parse(payload).toolCall.args.CommandLine).toContain("DB_PASSWORD=[masked]");
});

test.each([1, 16])(
  "16 hooks at once, in %i conversations, lose no event",
  async (conversations) => {
    const env = hooked();
    const numbers = [...Array(16).keys()];
    for (const event of ["PreToolUse", "PostToolUse"]) {
      const runs = numbers.map((number) => {
        const child = env.start(["hook", event, "--host", "claude"]);
        const payload = {
          session_id: `c${number % conversations}`,
          cwd: env.project,
          tool_name: "Bash",
          tool_input: { command: `echo ${number}` },
          tool_use_id: `t${number}`,
        };
        child.stdin.end(JSON.stringify(payload));
        return finished(child);
      });
      for (const result of await Promise.all(runs))
        expect(result).toEqual({ code: 0, stdout: "", stderr: "" });
    }
    const commands = env.json(["log"]).filter((entry) => entry.kind === "run");
    expect(commands.map((entry) => entry.summary).sort()).toEqual(
      numbers.map((number) => `echo ${number} (exit 0)`).sort(),
    );
    expect(env.json(["log", "--turns"])).toHaveLength(conversations);
  },
);

test("a secret from .env is masked wherever it turns up without its name", () => {
  const secret = "plainvalue99";
  const env = hooked({ ".gitignore": ".env\n", ".env": `STRIPE_KEY=${secret} # live\n` });
  const agent = new Antigravity(env);
  agent.prompt(`try ${secret}`);
  agent.run(`node pay.js ${secret}`, { code: 1, output: `refused ${secret}` });
  expect(agent.run(`ballast note "- ${secret} has expired"`).code).toBe(0);
  agent.run(`ballast block T1 --reason "${secret} has expired"`);
  agent.stop(`${secret} has expired`);
  const shown = JSON.stringify([turnsOf(env, agent), env.json(["log"]), env.json(["inbox"])]);
  const files = ["prd.json", "progress.txt", "errors.log", ".p0g/state.json"];
  expect(shown).toContain("refused [masked]");
  expect(shown + files.map((file) => env.read(file))).not.toContain(secret);
});

test("calls with no id are told apart by their order", () => {
  const env = hooked();
  const call = { session_id: "s", tool_name: "Bash", tool_input: { command: "npm test" } };
  const send = (event, more) =>
    env.ballast(["hook", event, "--host", "claude"], {
      input: JSON.stringify({ ...call, ...more }),
    });
  send("PreToolUse");
  send("PostToolUseFailure", { error: "Exit code 1" });
  send("PreToolUse");
  send("PostToolUse");
  const exits = turnsOf(env, { id: "s" })[0].steps.map((each) => each.exit.code);
  expect(exits).toEqual([1, 0]);
});

test("commits that the agent checks out are no drift", () => {
  const env = hooked();
  const agent = new Antigravity(env);
  agent.prompt("go on");
  const run = (CommandLine, file) =>
    agent.tool("run_command", { CommandLine }, () => agent.writeFile(agent.path(file), "new"));
  run("git switch main && git pull", "src/pulled.js");
  run("git pull && node generate.js", "src/generated.js");
  expect(env.json(["session", "status"]).drift).toEqual(["src/generated.js"]);
});
