// One scripted agent in a process of its own. Usage: worker.ts MACHINE_JSON TASK...

import { Antigravity } from "./host.ts";

const [machine, ...tasks] = process.argv.slice(2);
const agent = new Antigravity(JSON.parse(machine));

function run(command) {
  const { denied, code, output } = agent.run(command);
  if (denied || code !== 0) throw new Error(`${command}: ${denied ?? output}`);
}

agent.prompt("Work on the plan");
for (const task of tasks) {
  run(`ballast start ${task}`);
  agent.write(`src/${task}.sh`, `echo ${task}\n`);
  run(`ballast verify ${task}`);
  run(`ballast note lesson-${task}`);
}
agent.stop();
