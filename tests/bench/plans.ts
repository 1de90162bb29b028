// `status`, `next` and one edit against `jq . prd.json` on the same file, and how they grow.

import { cliBinary, Environment } from "../support/environment.ts";
import { generatePlan } from "../support/plans.ts";
import { interleave, report } from "./support/timing.ts";

/** A project that is set up, with one task proven, so that `status` also looks at the tree. */
function project(size) {
  const machine = new Environment({
    "prd.json": generatePlan(size),
    "tests/run.sh": "ls prd.json\n",
  });
  machine.json(["init"]);
  machine.json(["verify", machine.json(["next"]).task.id]);
  return machine;
}

const title = (size, round) => ["task", "set", String(size / 2), "--title", `Round ${round}`];
const commands = {
  status: () => ["status"],
  "status --json": () => ["status", "--json"],
  next: () => ["next"],
  "task set": title,
  "task add": (_, round) => ["task", "add", "--title", `Round ${round}`, "--feature", "1"],
};

const sizes = [1000, 10_000];
const rows = { jq: [], growth: [] };
for (const who of ["lead", "agent"]) {
  for (const [command, words] of Object.entries(commands)) {
    const [small, large] = sizes.map(project);
    const run = (machine, size) => (round) => {
      // An agent's receipts are taken in by the hook that follows its command.
      if (who === "agent") machine.json(["inbox"]);
      const env = who === "agent" ? machine.agentVariables : machine.variables;
      return { command: [cliBinary, ...words(size, round)], cwd: machine.project, env };
    };
    const times = interleave({
      jq: { command: ["jq", ".", "prd.json"], cwd: small.project },
      small: run(small, sizes[0]),
      large: run(large, sizes[1]),
    });
    const name = `${command} (${who})`;
    rows.jq.push({ name, ours: times.small.median, baseline: times.jq.median, atMost: 0.5 });
    rows.growth.push({ name, ours: times.large.median, baseline: times.small.median, atMost: 12 });
    small.dispose();
    large.dispose();
  }
}
report("1,000 tasks, against jq", rows.jq);
report("10,000 tasks, against 1,000", rows.growth);
