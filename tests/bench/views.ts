// Editing and drawing large plans in the real window. Linux only.
// Usage: scripts/bench views [edits|graph|dagre [TASKS]]
//
// An edit is timed from the drop, or from leaving the field, until the plan is written, read back
// and painted. The pause that gathers typing into one save is not part of it.

import { setTimeout as sleep } from "node:timers/promises";
import dagre from "@dagrejs/dagre";
import { Environment } from "../support/environment.ts";
import { generatePlan } from "../support/plans.ts";
import { Window } from "../support/window.ts";
import { switchTo, watchFrames } from "./support/frames.ts";
import { median, report } from "./support/timing.ts";

const ROUNDS = 7;

/** Numbers of tasks, each with its target in milliseconds where it has one. */
const sizes = (...all) => all.filter(([size]) => size === Number(process.argv[3] ?? size));

/** As most real plans are: no features, so each task is a card. */
function withoutFeatures({ features: _, tasks, ...rest }) {
  return { ...rest, tasks: tasks.map(({ feature_id: _, ...task }) => task) };
}

/** Opens a project with `plan` and one proven task, which makes every view look at the tree. */
async function inWindow(plan, measure) {
  plan.tasks[0].verification_cmd = "grep -q 1 done.txt";
  const env = new Environment({ "prd.json": plan, "done.txt": "1\n" });
  let window;
  try {
    env.json(["init"]);
    env.json(["verify", "1"]);
    window = await Window.open(env);
    await window.sees("tasks proven");
    await window.evaluate(watchFrames);
    await sleep(2000);
    return await measure(window, env);
  } finally {
    await window?.close();
    env.dispose();
  }
}

async function typical(window, script, ...args) {
  const times = [];
  for (let round = 0; round < ROUNDS; round++) {
    await sleep(600);
    times.push(await window.evaluate(script, round, ...args));
  }
  return median(times);
}

/** Runs in the page: drops the first card on Won't, and in the next round on Could. */
async function dropCard(round) {
  window.card ??= document.querySelector(".tile").dataset.card;
  const [label, at] = round % 2 ? ["Could", 2] : ["Won't", 3];
  const tile = document.querySelector(`[data-card="${card}"]`);
  const column = document.querySelector(`[data-column="${at}"]`);
  function point(type, target) {
    const { x, y } = target.getBoundingClientRect();
    target.dispatchEvent(
      new PointerEvent(type, { bubbles: true, clientX: x + 20, clientY: y + 20 }),
    );
  }
  point("pointerdown", tile);
  point("pointermove", column);
  await drawn(() => document.querySelector(".ghost"));
  await new Promise((resolve) => setTimeout(resolve, 100));
  const began = Date.now();
  point("pointerup", column);
  const moved = () => document.querySelector(".spoken").textContent.endsWith(`to ${label}.`);
  return (await drawn(moved)) - began;
}

/** Runs in the page: changes a field and leaves it. With `echo`, the new text must show there too. */
async function editField(round, label, echo) {
  const field = document.querySelector(`textarea[aria-label="${label}"]`);
  const text = `Reworded ${round}.`;
  const says = (word) => () =>
    document.querySelector("main [role=status].meta").textContent === word;
  field.focus();
  field.select();
  document.execCommand("insertText", false, text);
  await drawn(says("Saving…"));
  await new Promise((resolve) => setTimeout(resolve, 100));
  const began = Date.now();
  field.blur();
  const echoed = () => !echo || document.querySelector(echo).textContent.includes(text);
  return (await drawn(() => says("Saved")() && echoed())) - began;
}

/** Runs in the page: the mean time of a frame while the graph is scrolled. */
async function panFrame(round) {
  const frames = 20;
  const began = performance.now();
  for (let frame = 0; frame < frames; frame++) {
    const wheel = { deltaX: round % 2 ? 20 : -20, deltaY: round % 2 ? 8 : -8 };
    document.querySelector(".canvas-frame").dispatchEvent(new WheelEvent("wheel", wheel));
    await new Promise(requestAnimationFrame);
  }
  return (performance.now() - began) / frames;
}

/** Runs in the page. */
async function fit() {
  const began = Date.now();
  document.querySelector("[aria-label='Fit the graph']").click();
  return (await drawn(() => document.querySelector(".canvas-frame .silhouette"))) - began;
}

/** Runs in the page: all of the command, from reading the plan to its parsed answer. */
async function layOut(_round, root) {
  const began = performance.now();
  await __TAURI_INTERNALS__.invoke("call", { name: "graph", args: { query: {} }, root });
  return performance.now() - began;
}

async function edits() {
  const drop = async (window) => {
    await window.evaluate(switchTo, "Board", ".tile");
    return typical(window, dropCard);
  };
  for (const [size, atMost] of sizes([1000, 100], [10_000])) {
    const times = await inWindow(generatePlan(size), async (window) => {
      const feature = await drop(window);
      await window.evaluate(switchTo, "PRD", "textarea");
      const vision = await typical(window, editField, "Vision");
      await window.evaluate(switchTo, "Graph", ".node");
      await window.evaluate(() => [...document.querySelectorAll(".node")].at(-1).click());
      await window.control("Title");
      return {
        "A feature's drop": feature,
        "An edit in the PRD": vision,
        "A task's title, also on the graph": await typical(window, editField, "Title", ".canvas"),
      };
    });
    times["A task's drop, with no features"] = await inWindow(
      withoutFeatures(generatePlan(size)),
      drop,
    );
    report(
      `Saved and drawn, at ${size.toLocaleString("en")} tasks`,
      Object.entries(times).map(([name, ours]) => ({ name, ours, atMost })),
    );
  }
}

async function graph() {
  for (const [size, atMost] of sizes([2000, 1000], [10_000])) {
    await inWindow(generatePlan(size), async (window) => {
      const opened = await window.evaluate(switchTo, "Graph", ".node");
      const near = await typical(window, panFrame);
      const whole = await window.evaluate(fit);
      report(`The graph of ${size.toLocaleString("en")} tasks`, [
        { name: "Laid out and drawn, the first time", ours: opened, atMost },
        { name: "All of it fitted and drawn", ours: whole, atMost },
        { name: "A frame of panning, close up", ours: near },
        { name: "A frame of panning, all in view", ours: await typical(window, panFrame) },
      ]);
    });
  }
}

async function againstDagre() {
  const plan = generatePlan(2000);
  const ours = await inWindow(plan, (window, env) => typical(window, layOut, env.project));
  const theirs = new dagre.graphlib.Graph().setGraph({ rankdir: "LR" });
  for (const { id } of plan.tasks) theirs.setNode(String(id), { width: 196, height: 64 });
  for (const { id, dependencies } of plan.tasks)
    for (const needed of dependencies) theirs.setEdge(String(needed), String(id), {});
  const began = performance.now();
  dagre.layout(theirs);
  const baseline = performance.now() - began;
  report("Against dagre's layout alone", [
    { name: "2,000 tasks read, laid out and handed to the page", ours, baseline, atMost: 0.01 },
  ]);
  console.log(`That is ${Math.round(baseline / ours)} times as fast.\n`);
}

const parts = { edits, graph, dagre: againstDagre };
for (const name of process.argv[2] ? [process.argv[2]] : Object.keys(parts)) await parts[name]();
