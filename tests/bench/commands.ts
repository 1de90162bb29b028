// Every command that a lead or an agent runs, on a small project, a usual one and one ten times that.
// Usage: scripts/bench commands

import { Chance } from "../support/chance.ts";
import { cliBinary, Environment } from "../support/environment.ts";
import { Antigravity } from "../support/host.ts";
import { generatePlan } from "../support/plans.ts";
import { fillStore } from "./support/history.ts";
import { median, timeCommand } from "./support/timing.ts";

const ROUNDS = 3;
const sizes = [
  { tasks: 30, files: 100, events: 1000 },
  { tasks: 1000, files: 10_000, events: 100_000 },
  { tasks: 10_000, files: 100_000, events: 1_000_000 },
];

function project({ tasks, files, events }) {
  const chance = new Chance();
  const plan = generatePlan(tasks);
  for (const task of plan.tasks) task.verification_cmd = "sh check.sh";
  for (const task of plan.tasks.slice(-ROUNDS)) task.dependencies = [];
  const env = new Environment({
    "prd.json": plan,
    "check.sh": "test -s work.txt\n",
    ".agents/mcp_config.json": { mcpServers: { docs: { command: "docs-server" } } },
    ".claude/commands/review.md": "Review the last commit.\n",
  });
  for (let n = 0; n < files; n++) {
    const folder = `packages/p${chance.below(files / 1000)}/m${chance.below(60)}`;
    env.write({ [`${folder}/f${n}.ts`]: `export const n${n} = ${chance.share()};\n`.repeat(30) });
  }
  env.json(["init"]);
  const agent = new Antigravity(env);
  agent.prompt("Tidy up");
  agent.read("check.sh");
  agent.write("work.txt", "begun\n");
  agent.run("npm test", { code: 0 });
  agent.stop();
  fillStore(env, events);
  return env;
}

/** One round of a working day. A function is done untimed, and may give a command. */
function day(env, task, round) {
  const first = (...args) => String(env.json(args)[0].id);
  const change = (words) => () => env.write({ "work.txt": `${words} ${round}\n` });
  return [
    "status",
    "next",
    "lint",
    "config",
    "session start",
    "guard --command ls",
    `start ${task}`,
    change("done"),
    "session status",
    `verify ${task}`,
    "verify --all",
    "note Lesson",
    "impact check.sh --note Nothing",
    `backup changes ${task}`,
    `rollback ${task}`,
    `block ${task} --reason Stuck`,
    "inbox",
    () => `approve ${first("inbox")}`,
    `signoff ${task}`,
    `reopen ${task}`,
    `skip ${task}`,
    `task add --title Round${round} --feature 1`,
    `task set ${task} --title Round${round}`,
    () => `task remove ${env.json(["status"]).tasks.at(-1).id}`,
    `feature set 1 --title Round${round}`,
    "plan history",
    () => `plan diff ${first("plan", "history")}`,
    () => `plan restore ${Number(first("plan", "history")) - 1}`,
    "plan export",
    `goal create Round${round}`,
    "goal status",
    "log",
    "log --turns",
    "gaps",
    change("saved"),
    "backup create",
    "backup list",
    change("lost"),
    "backup diff 1",
    "backup restore",
    "backup undo",
    "backup status",
    "backup prune",
    "backup verify",
    "backup export 1 ../export.tar.gz",
    () => (round === ROUNDS - 1 ? "backup import ../export.tar.gz" : undefined),
    "session end",
    "doctor",
    "init",
    "mcp sync --print",
    "convert",
    `plugin build --out ../plugin${round}`,
    "completions bash",
    `demo ../demo${round}`,
  ];
}

/** The command without its arguments. */
const nameOf = (line) => /^[a-z]+( [a-z]+| --all| --turns)?(?= |$)/.exec(line)[0];

function measure(size) {
  const env = project(size);
  const times = new Map();
  try {
    for (let round = 0; round < ROUNDS; round++) {
      for (const step of day(env, size.tasks - round, round)) {
        const line = typeof step === "function" ? step() : step;
        if (line === undefined) continue;
        const command = [cliBinary, "--yes", ...line.split(" ")];
        const time = timeCommand({ command, cwd: env.project, env: env.variables });
        times.set(nameOf(line), [...(times.get(nameOf(line)) ?? []), time]);
      }
    }
  } finally {
    env.dispose();
  }
  return times;
}

const results = sizes.map(measure);
const heads = sizes.map(({ tasks, files }) => `${tasks} tasks, ${files} files`);
console.log(`| Command, ms | ${heads.join(" | ")} | Growth |\n|---|---|---|---|---|`);
for (const name of results[0].keys()) {
  const [small, usual, tenfold] = results.map((times) => median(times.get(name)));
  const cells = [small, usual, tenfold, tenfold / usual].map((n) => n.toFixed(n < 100 ? 1 : 0));
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}
console.log();
