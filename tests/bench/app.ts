// The real window at 1,000 tasks, 100,000 events and 1,000 snapshots. Linux only.
// Usage: scripts/bench app [start|use]
//
// `start` sets start-up, memory and idling against an empty Tauri window, and reads the X server's
// pixels to see when each is up. `use` times view switches, and a hook's way to the screen.

import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Desktop, SCREEN } from "../support/desktop.ts";
import { appBinary, Environment } from "../support/environment.ts";
import { Antigravity } from "../support/host.ts";
import { generatePlan } from "../support/plans.ts";
import { Window } from "../support/window.ts";
import { switchTo, watchFrames } from "./support/frames.ts";
import { fillStore } from "./support/history.ts";
import { median, report } from "./support/timing.ts";

const ROUNDS = 7;
const emptyWindow = path.join(path.dirname(appBinary), "examples/empty-window");

/** A run of the green that the progress bar and the empty window's bar share, as X stores it. */
const GREEN = Buffer.from("66a523ff".repeat(4), "hex");

function makeProject() {
  const plan = generatePlan(1000);
  for (const task of plan.tasks) task.verification_cmd = `grep -q "${task.id}" done.txt`;
  const env = new Environment({ "prd.json": plan, "done.txt": "1\n" });
  for (let file = 0; file < 200; file++) env.write({ [`src/part${file}.js`]: `// ${file}\n` });
  env.json(["init"]);
  env.json(["verify", "1"]);
  const agent = new Antigravity(env);
  agent.prompt("Tidy the parts");
  for (let step = 0; step < 20; step++) agent.write(`src/part${step}.js`, "// tidy\n");
  agent.run("npm test", { code: 0 });
  agent.stop();
  for (let snapshot = 0; snapshot < 1000; snapshot++) {
    env.write({ [`src/part${snapshot % 200}.js`]: `// version ${snapshot}\n` });
    env.json(["backup", "create", "--name", `Version ${snapshot}`]);
  }
  fillStore(env, 100_000);
  return env;
}

/** The memory (PSS, MB) and the processor time (s) of every process in a group. */
function usage(group) {
  const total = { megabytes: 0, seconds: 0 };
  for (const pid of fs.readdirSync("/proc").filter(Number)) {
    try {
      const stat = fs.readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
      if (Number(stat[2]) !== group) continue;
      total.seconds += (Number(stat[11]) + Number(stat[12])) / 100;
      total.megabytes +=
        /Pss: +(\d+)/.exec(fs.readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))[1] / 1000;
    } catch (error) {
      if (error.code !== "ENOENT" && error.code !== "ESRCH") throw error;
    }
  }
  return total;
}

async function start(env) {
  const desktop = await Desktop.start(env.variables, { frames: env.root });
  const screen = fs.openSync(path.join(env.root, "Xvfb_screen0"));
  const top = Buffer.alloc(SCREEN.width * 4 * 300);
  async function until(green) {
    const deadline = Date.now() + 30_000;
    for (
      ;
      fs.readSync(screen, top, 0, top.length, 0) && top.includes(GREEN) !== green;
      await sleep(8)
    )
      if (Date.now() > deadline) throw new Error("The window did not show, or did not close.");
  }
  /** Starts a program, and once it is on screen hands its process group to `measure`. */
  async function run(program, measure = () => ({})) {
    const began = performance.now();
    const child = await desktop.launch(program, [env.project]);
    await until(true);
    const result = { time: performance.now() - began, ...(await measure(child.pid)) };
    await desktop.stop(child);
    await until(false);
    await sleep(300);
    return result;
  }
  async function atRest(group) {
    await sleep(4000);
    const before = usage(group);
    await sleep(12_000);
    const after = usage(group);
    return { memory: after.megabytes, idle: (100 * (after.seconds - before.seconds)) / 12 };
  }
  try {
    // These two also warm the caches for the timed starts.
    const [ours, empty] = [await run(appBinary, atRest), await run(emptyWindow, atRest)];
    const times = { ours: [], empty: [] };
    for (let round = 0; round < ROUNDS; round++) {
      times.ours.push((await run(appBinary)).time);
      times.empty.push((await run(emptyWindow)).time);
    }
    report("Against an empty Tauri window", [
      {
        name: "Start, to the overview on screen",
        ours: median(times.ours),
        baseline: median(times.empty),
        atMost: 1.5,
      },
      { name: "Memory (PSS)", ours: ours.memory, baseline: empty.memory, atMost: 1.5, unit: "MB" },
      { name: "Idle, of one core", ours: ours.idle, atMost: 1, unit: "%" },
    ]);
  } finally {
    await desktop.close();
  }
}

async function use(env) {
  const window = await Window.open(env);
  try {
    await window.sees("tasks proven");
    await window.evaluate(watchFrames);
    await sleep(3000);
    const views = await window.evaluate(() =>
      [...document.querySelectorAll("nav .grow")].map((it) => it.textContent),
    );
    const switches = Object.fromEntries(views.map((view) => [view, []]));
    for (let round = 0; round < ROUNDS; round++) {
      for (const view of [...views.slice(1), views[0]]) {
        switches[view].push(await window.evaluate(switchTo, view));
        await sleep(300);
      }
    }
    report(
      "A view switch",
      views.flatMap((view) => [
        { name: `${view}, the first time`, ours: switches[view][0], atMost: 100 },
        { name: `${view}, after that`, ours: median(switches[view].slice(1)), atMost: 100 },
      ]),
    );

    const agent = new Antigravity(env);
    agent.prompt("Go on with the plan");
    // Activity stays on the conversation that was newest when it opened.
    await sleep(1000);
    /** From the end of the hook that `write` fires to the frame that shows `words`. */
    async function follow(view, words, write) {
      await window.evaluate(switchTo, view);
      const times = [];
      for (let round = 0; round < 15; round++) {
        await sleep(400);
        const fire = write(round);
        await window.evaluate((words) => {
          window.next = drawn(() => document.querySelector("main").textContent.includes(words));
        }, words(round));
        fire();
        const written = Date.now();
        times.push((await window.evaluate(() => window.next)) - written);
      }
      return median(times);
    }
    const step = (round) => `echo step ${round}.`;
    const command = await follow("Activity", step, (round) => {
      agent.think();
      return () => agent.begin("run_command", { CommandLine: step(round) });
    });
    // The hook takes in the receipt that the command left, unless the app has seen it first.
    const note = await follow(
      "Overview",
      (round) => `Task ${900 + round} (`,
      (round) => () => agent.shell(`ballast block ${900 + round} --reason "It needs a key"`),
    );
    report("From the write to the screen", [
      { name: "A hook's tool call, in Activity", ours: command, atMost: 150 },
      { name: "An agent's blocked task, in Overview", ours: note, atMost: 150 },
    ]);
  } finally {
    await window.close();
  }
}

const parts = { start, use };
const env = makeProject();
try {
  for (const name of process.argv[2] ? [process.argv[2]] : Object.keys(parts))
    await parts[name](env);
} finally {
  env.dispose();
}
