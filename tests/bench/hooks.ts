// What each event costs through the installed command, against a hook that does nothing.
// Usage: scripts/bench hooks [small|large|huge [ROUNDS]]
//
// A scripted agent works turn after turn in a project of 1,000 files. The no-op runs beside every
// hook, with the same payload, so a busy moment costs both alike.

import { spawnSync } from "node:child_process";
import { cliBinary, Environment } from "../support/environment.ts";
import { Antigravity, Claude } from "../support/host.ts";
import { generatePlan } from "../support/plans.ts";
import { fillStore, fillTranscript } from "./support/history.ts";
import { interleave, median, quantile, report } from "./support/timing.ts";

const NO_OP = "/bin/true || exit 0";
const sizes = {
  small: { tasks: 10, events: 0, megabytes: 0 },
  large: { tasks: 1000, events: 100_000, megabytes: 50 },
  huge: { tasks: 10_000, events: 1_000_000, megabytes: 500 },
};
const wanted = process.argv[2] ? [process.argv[2]] : Object.keys(sizes);
const rounds = Number(process.argv[3] ?? 200);

const source = (seed) =>
  `export const value = ${seed};\n${"// a line of the module\n".repeat(120)}`;

function project({ tasks }) {
  const files = Array.from({ length: 1000 }, (_, n) => [
    `src/area${n % 40}/file${n}.js`,
    source(n),
  ]);
  const env = new Environment({
    ...Object.fromEntries(files),
    "prd.json": generatePlan(tasks),
    "progress.txt": "Dates are in UTC\n".repeat(500),
    ".gitignore": "node_modules/\ndist/\n",
  });
  env.git("init");
  env.json(["init", "--host", "antigravity", "--host", "claude"]);
  return env;
}

/** Timed from a small shell: starting a process from Node takes longer than the no-op itself. */
function timeHook(line, options) {
  const script = 'start=$EPOCHREALTIME; sh -c "$0"; echo "$start $EPOCHREALTIME" >&3';
  const result = spawnSync("bash", ["-c", script, line], {
    ...options,
    stdio: Array(4).fill("pipe"),
  });
  const [start, end] = result.output[3].replaceAll(",", ".").split(" ").map(Number);
  if (!(start && end)) throw new Error("This benchmark needs bash 5.");
  return { result, time: (end - start) * 1000 };
}

/** A conversation whose hooks are timed, each under the name that `names` gives its event. */
function timed(Host, env, samples) {
  return new (class extends Host {
    names = {};

    spawn(command, options, event) {
      const [noOp, ours] = [NO_OP, command].map((line) => timeHook(line, options));
      const name = `${Host.name} ${event}${this.names[event] ? `, ${this.names[event]}` : ""}`;
      if (!samples.has(name)) samples.set(name, { ours: [], noOp: [] });
      samples.get(name).ours.push(ours.time);
      samples.get(name).noOp.push(noOp.time);
      return ours.result;
    }
  })(env);
}

function turn(agent, round) {
  const calling = (name) => {
    agent.names = { PreToolUse: name, PostToolUse: name };
  };
  agent.names = { PreInvocation: "new prompt" };
  agent.prompt(`Refactor the invoice totals thoroughly, part ${round}`);
  calling("a read");
  agent.read("src/area0/file0.js");
  calling("a write (snapshot)");
  agent.write(`src/area${round % 40}/file${round % 40}.js`, source(`${Date.now()}`));
  calling("a command (snapshot)");
  agent.run("cd src && npm test -- --silent", { code: 0, output: "ok\n".repeat(300) });
  if (agent.stop("The totals are in one place now, and the tests pass."))
    throw new Error("Sent back.");
}

function hooks(env, size) {
  const samples = new Map();
  const agents = [Antigravity, Claude].map((Host) => timed(Host, env, samples));
  fillTranscript(agents[0], size.megabytes);
  turn(agents[0], 0);
  if (size.events) fillStore(env, size.events);
  samples.clear();
  for (let round = 1; round <= rounds; round++) {
    for (const agent of agents) turn(agent, round);
    for (const Host of [Antigravity, Claude]) timed(Host, env, samples).fire("SessionStart");
  }
  if (env.exists(".p0g/hook-faults.log")) throw new Error(env.read(".p0g/hook-faults.log"));

  const named = [...samples].sort(([a], [b]) => a.localeCompare(b));
  const rows = named.map(([name, { ours, noOp }]) => {
    const atMost = name.includes("snapshot") ? 6 : 2.5;
    return { name, ours: median(ours), baseline: median(noOp), atMost };
  });
  const light = named.filter(([name]) => !name.includes("snapshot")).map(([, times]) => times);
  const [ours, noOp] = [light.flatMap((it) => it.ours), light.flatMap((it) => it.noOp)];
  const p99 = { ours: quantile(ours, 0.99), atMost: 5 };
  return [
    ...rows,
    { ...p99, name: "p99 with no snapshot, against the no-op's median", baseline: median(noOp) },
    {
      ...p99,
      name: "p99 with no snapshot, against the no-op's p99",
      baseline: quantile(noOp, 0.99),
    },
  ];
}

function activity(env) {
  const queries = [
    "log",
    "log --turns",
    "log --conversations",
    "log --conversation c7",
    "log --task 1",
    "log --search absent",
    "log --turns --search absent",
    "log --conversations --search absent",
    "gaps",
  ];
  const contender = (query) => ({
    command: [cliBinary, "--json", ...query.split(" ")],
    cwd: env.project,
    env: env.variables,
  });
  const times = interleave(Object.fromEntries(queries.map((query) => [query, contender(query)])), {
    rounds: 5,
  });
  return queries.map((name) => ({ name, ours: times[name].median }));
}

for (const name of wanted) {
  const size = sizes[name];
  const env = project(size);
  try {
    const title = `${size.tasks} tasks, ${size.events} events, a transcript of ${size.megabytes} MB`;
    report(title, hooks(env, size));
    if (size.events) report(`Reading ${size.events} events`, activity(env));
  } finally {
    env.dispose();
  }
}
