// What a released version stored opens, whole.

import path from "node:path";
import { expect, test } from "vitest";
import { repository } from "../support/environment.ts";
import { Antigravity } from "../support/host.ts";
import { scratch } from "../support/scratch.ts";
import { thatDay, unpack } from "../support/stored.ts";

test.each([1])("a store of format %i opens whole", (format) => {
  const env = scratch();
  const readings = unpack(env, path.join(repository, `tests/fixtures/format-${format}.tar.gz`));
  expect(readings.length).toBeGreaterThan(50);
  for (const [command, said] of readings) {
    expect(env.json(command, thatDay), command.join(" ")).toMatchObject(said);
  }
  expect(env.json(["backup", "verify"], thatDay).ok).toBe(true);

  env.json(["init"]);
  new Antigravity(env).prompt("Where were we?");
  expect(env.json(["log", "--turns", "--search", "Where were we"])).toHaveLength(1);
  env.json(["backup", "restore", "1", "--yes"]);
  env.json(["backup", "undo", "--yes"]);
  expect(env.json(["status"]).tasks).toMatchObject(readings[0][1].tasks);
});
