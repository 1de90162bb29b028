// Seeded chance for fault tests. They are quick by default; BALLAST_ROUNDS makes them longer, and
// BALLAST_SEED makes them different.

import { once } from "node:events";
import { setTimeout } from "node:timers/promises";

export const rounds = (quick) => Number(process.env.BALLAST_ROUNDS ?? quick);

/** A time limit for a test of `count` rounds. */
export const timeFor = (count) => 120_000 + count * 5_000;

export class Chance {
  #state = Number(process.env.BALLAST_SEED ?? 1) >>> 0;

  /** From 0 up to 1. */
  share() {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return this.#state / 2 ** 32;
  }

  below(bound) {
    return Math.floor(this.share() * bound);
  }

  pick(items) {
    return items[this.below(items.length)];
  }
}

/** Waits for a child process, and returns its `code` (null if it was killed) and its output. */
export async function finished(child) {
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const [code] = await once(child, "close");
  return { code, ...output };
}

/**
 * Kills processes at random points. It learns how long they take, so that on any machine most are
 * killed somewhere on their way, and some finish.
 */
export class Killer {
  kills = 0;
  #span = 20;

  constructor(chance = new Chance()) {
    this.chance = chance;
  }

  /** Like `finished`. */
  async run(child) {
    const ended = finished(child);
    await Promise.race([ended, setTimeout(this.chance.share() * this.#span)]);
    child.kill("SIGKILL");
    const result = await ended;
    if (result.code === null) this.kills++;
    this.#span *= result.code === null ? 1.15 : 0.7;
    return result;
  }
}
