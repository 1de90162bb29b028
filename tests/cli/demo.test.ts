import fs from "node:fs";
import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

const all = (items, key) => [...new Set(items.map((item) => item[key]))].sort();

test("the sample shows every state, and its checks are real", () => {
  const env = scratch();
  expect(env.json(["demo", "."]).root).toBe(env.project);

  const { tasks, warnings } = env.json(["status"]);
  expect(warnings.filter((warning) => /not protected/.test(warning))).toEqual([]);
  expect(all(tasks, "proof")).toEqual([
    "claimed",
    "earlier",
    "none",
    "proven",
    "regressed",
    "signed_off",
  ]);
  expect(all(tasks, "state")).toEqual([
    "blocked",
    "failed",
    "in_progress",
    "passed",
    "pending",
    "skipped",
  ]);
  expect(
    all(
      tasks.flatMap((task) => task.flags),
      "code",
    ),
  ).toEqual(["existence_only", "passed_before", "placeholder"]);
  expect(all(env.json(["inbox"]), "kind")).toEqual([
    "blocked",
    "command",
    "goalpost",
    "path",
    "signoff",
  ]);
  expect(all(env.json(["goal", "status"]).goals, "state")).toEqual(["closed", "open"]);
  expect(all(env.json(["plan", "history"]), "author")).toEqual(
    expect.arrayContaining(["agent", "lead"]),
  );
  expect(env.json(["backup", "list"]).length).toBeGreaterThan(20);
  expect(env.json(["lint"]).problems.filter(({ severity }) => severity === "error")).toEqual([]);
  expect(env.ballast(["backup", "verify"]).code).toBe(0);

  // The regressed task really fails, and so does the one that was only claimed.
  expect(env.json(["verify", "--all"], { code: 1 }).failed).toEqual(["5", "13"]);
});

test("a folder that holds anything is refused and left as it is", () => {
  const env = scratch({ "notes.md": "mine" });
  const { code, stderr } = env.ballast(["demo", "."]);
  expect([code, stderr]).toEqual([1, expect.stringContaining("is not empty")]);
  expect(fs.readdirSync(env.project)).toEqual(["notes.md"]);
});

test("without a shell's tools it says so and leaves nothing behind", () => {
  const env = scratch();
  const { code, stderr } = env.ballast(["demo", "new"], { env: { PATH: env.root } });
  expect([code, stderr]).toEqual([2, expect.stringContaining("POSIX shell")]);
  expect(fs.readdirSync(env.path("new"))).toEqual([]);
  expect(fs.readdirSync(`${env.store}/projects`)).toEqual([]);
});
