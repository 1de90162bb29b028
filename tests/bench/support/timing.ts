// Whole commands timed in turns, so that a busy moment costs every contender alike.

import { spawnSync } from "node:child_process";

export function quantile(samples, share) {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))];
}

export const median = (samples) => quantile(samples, 0.5);

/** Milliseconds from spawn to exit. Throws unless the exit code is `code`. */
export function timeCommand({ command: [program, ...args], code = 0, cwd, env, input }) {
  const stdio = [input === undefined ? "ignore" : "pipe", "ignore", "pipe"];
  const start = performance.now();
  const { status, stderr } = spawnSync(program, args, { cwd, env, input, stdio });
  const elapsed = performance.now() - start;
  if (status !== code) throw new Error(`${program} ${args.join(" ")} exited ${status}: ${stderr}`);
  return elapsed;
}

/**
 * Times `{ name: contender }` in turns and returns `{ name: { median, p99 } }`. A contender is what
 * `timeCommand` takes, or a function of the round that prepares (untimed) and returns that.
 */
export function interleave(contenders, { rounds = 21, warmUp = 2 } = {}) {
  const samples = new Map(Object.keys(contenders).map((name) => [name, []]));
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const [name, contender] of Object.entries(contenders)) {
      const elapsed = timeCommand(typeof contender === "function" ? contender(round) : contender);
      if (round >= warmUp) samples.get(name).push(elapsed);
    }
  }
  const summary = (times) => ({ median: median(times), p99: quantile(times, 0.99) });
  return Object.fromEntries([...samples].map(([name, times]) => [name, summary(times)]));
}

/**
 * Prints rows of `{ name, ours, baseline, atMost, unit }` as a Markdown table. `atMost` bounds
 * `ours / baseline`, or `ours` itself in a row that has no baseline.
 */
export function report(title, rows) {
  const lines = rows.map(({ name, ours, baseline, atMost, unit = "ms" }) => {
    const amount = (value) => `${value.toFixed(value < 100 ? 1 : 0)} ${unit}`;
    const compared = baseline !== undefined;
    const result = compared ? ours / baseline : ours;
    const bound = atMost === undefined ? "" : compared ? atMost.toFixed(2) : amount(atMost);
    const target = bound && `at most ${bound}: ${result <= atMost ? "met" : "MISSED"}`;
    return [
      name,
      amount(ours),
      compared ? amount(baseline) : "",
      compared ? result.toFixed(2) : "",
      target,
    ];
  });
  const head = [title, "Ballast", "Baseline", "Ratio", "Target"];
  const widths = head.map((_, at) => Math.max(...[head, ...lines].map((line) => line[at].length)));
  for (const line of [head, widths.map((width) => "-".repeat(width)), ...lines]) {
    console.log(`| ${line.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |`);
  }
  console.log();
}
