// The scripted host as a headless `agy`: it takes the real one's arguments, runs the installed
// hooks, and prints its events.
//
//   installAgent(env, ({ agent, task, attempt }) => { … });   // `task` is undefined for `verify --all`
//
// The function runs in the agent's own process, so it can use nothing from around it. It is also
// given `prompt`, `extra`, `fail(code, text)`, `deny(tool)` and `hang()`.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { parseArgs } from "node:util";
import { eventually } from "./eventually.ts";
import { Antigravity } from "./host.ts";

const launchesFile = (env) => path.join(env.root, "launches.jsonl");

/** Every launch so far, with its `task`, `prompt`, `args` and `pid`. */
export function launches(env) {
  if (!fs.existsSync(launchesFile(env))) return [];
  return fs.readFileSync(launchesFile(env), "utf8").split("\n").slice(0, -1).map(JSON.parse);
}

/** Puts `agy` on the machine's PATH. With `trusted: false` it loads no hooks, as the real one would not. */
export function installAgent(env, behave, { extra, trusted = true } = {}) {
  const { root, project, home, variables, agentVariables } = env;
  const machine = { root, project, home, variables, agentVariables };
  const script = path.join(root, "agent.mjs");
  fs.writeFileSync(
    script,
    `import { play } from ${JSON.stringify(import.meta.url)};
     play(${JSON.stringify({ machine, extra, trusted })}, ${behave});`,
  );
  const loader = createRequire(import.meta.url).resolve("tsx");
  const program = path.join(home, ".local/bin/agy");
  fs.mkdirSync(path.dirname(program), { recursive: true });
  fs.writeFileSync(
    program,
    `#!/bin/sh\nexec "${process.execPath}" --import "${loader}" "${script}" "$@"\n`,
    { mode: 0o755 },
  );
}

const print = (event, body) => fs.writeSync(1, `${JSON.stringify({ event, [event]: body })}\n`);

class Headless extends Antigravity {
  handlers(event, tool) {
    return this.trusted ? super.handlers(event, tool) : [];
  }

  begin(name, parameters) {
    const call = super.begin(name, parameters);
    const step = { step_index: call.stepIdx, state: "ACTIVE", step_type: "tool", tool_name: name };
    print("step_update", { conversation_id: this.id, ...step, tool_info: { name, parameters } });
    return call;
  }
}

const text = { type: "string" };
const flags = {
  print: { ...text, short: "p" },
  "add-dir": text,
  "output-format": text,
  "print-timeout": text,
  mode: text,
  model: text,
  effort: text,
  "dangerously-skip-permissions": { type: "boolean" },
};

export function play({ machine, extra, trusted }, behave) {
  const { values: args } = parseArgs({ options: flags });
  const prompt = args.print;
  const task = prompt.match(/ballast start (\S+)`/)?.[1];
  const attempt = launches(machine).filter((launch) => launch.task === task).length + 1;
  fs.appendFileSync(
    launchesFile(machine),
    `${JSON.stringify({ task, prompt, args, pid: process.pid })}\n`,
  );

  const agent = new Headless(machine);
  agent.trusted = trusted && args["add-dir"] === machine.project;
  const result = { conversation_id: agent.id, status: "SUCCESS", response: "All done!" };
  const fail = (code, complaint) => {
    fs.writeSync(2, `${complaint}\n`);
    process.exit(code);
  };
  if (extra?.signedOut) fail(1, "Error: authentication required");
  const deny = (tool) => Object.assign(result, { denied_actions: [{ display_name: tool }] });
  // A child that does not listen, so that only the end of the whole group ends it.
  const hang = () => spawnSync("sh", ["-c", "trap '' TERM; echo $$ >../hung.pid; exec sleep 600"]);

  print("init", { conversation_id: agent.id });
  agent.prompt(prompt);
  behave({ agent, task, attempt, prompt, extra, fail, deny, hang });
  while (agent.stop(result.response));
  print("result", result);
}

/** Waits until an agent has called `hang()`, and gives that process. */
export async function hung(env) {
  const file = path.join(env.home, "hung.pid");
  const pid = await eventually(() => fs.readFileSync(file, "utf8").match(/^(\d+)\n/)[1]);
  fs.rmSync(file);
  const state = () => spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout;
  return { pid: Number(pid), lives: () => /^[^Z]/.test(state().trim()) };
}
