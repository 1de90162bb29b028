// Every shape of plan, as editors really save it, and what is past the limits.

import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { repository, shared } from "../support/environment.ts";
import { generatePlan } from "../support/plans.ts";
import { scratch } from "../support/scratch.ts";

const shapes = path.join(repository, "core/src/plan/tests/shapes");
const shape = (name) => fs.readFileSync(path.join(shapes, name), "utf8");
const counts = ({ tasks }) => [
  tasks.length,
  tasks.filter((task) => task.state === "passed").length,
];

/** Renaming a task, and renaming it back, must give the bytes that there were. */
function expectLossless(machine, file) {
  const before = fs.readFileSync(machine.path(file));
  const task = machine.json(["status"]).tasks.at(-1);
  machine.json(["task", "set", task.id, "--title", "Renamed é"]);
  const renamed = machine.json(["status"]).tasks.at(-1);
  expect(renamed.title).toBe("Renamed é");
  const lines = fs.readFileSync(machine.path(file), "latin1").split("\n");
  const changed = before
    .toString("latin1")
    .split("\n")
    .filter((line, at) => line !== lines[at]);
  expect(changed).toHaveLength(1);
  machine.json(["task", "set", renamed.id, "--title", task.title]);
  expect(fs.readFileSync(machine.path(file)).equals(before)).toBe(true);
}

test.each(fs.readdirSync(shapes).filter((name) => !name.startsWith("damaged")))(
  "%s is edited without loss, and takes a new task",
  (name) => {
    const machine = scratch({ "prd.json": shape(name) });
    expectLossless(machine, "prd.json");
    const before = machine.json(["status"]).tasks;
    const { id } = machine.json(["task", "add", "--title", "New", "--depends-on", before[0].id]);
    const after = machine.json(["status"]).tasks;
    expect(after.map((task) => task.id)).toEqual([...before.map((task) => task.id), id]);
  },
);

const sources = shared("data/plans/public/SOURCES.tsv");
describe.skipIf(!sources)("public plans", () => {
  const rows = sources ? fs.readFileSync(sources, "utf8").trim().split("\n").slice(1) : ["none"];
  test.each(rows.map((row) => row.split("\t")))(
    "%s",
    (name, _repo, place, _commit, _licence, tasks, passed) => {
      const file = place.replace(/\.example$/, "");
      const machine = scratch({ [file]: fs.readFileSync(path.join(path.dirname(sources), name)) });
      expect(counts(machine.json(["status"]))).toEqual([Number(tasks), Number(passed)]);
      expect([0, 1]).toContain(machine.ballast(["lint"]).code);
      machine.json(["plan", "export"]);
      expect(machine.exists(".p0g")).toBe(false);
      machine.json(["init"]);
      expect(counts(machine.json(["status"]))).toEqual([Number(tasks), Number(passed)]);
      if (Number(tasks) > 0) expectLossless(machine, file);
    },
  );
});

const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
test.each([
  ["a byte-order mark", (text) => `\ufeff${text}`],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n")],
  ["UTF-16 from PowerShell", (text) => utf16(text.replaceAll("\n", "\r\n"))],
  ["big-endian UTF-16", (text) => utf16(text).swap16()],
  ["ids as text", (text) => text.replace(/"id": (\d+)/g, '"id": "$1"')],
  ["ids as 3.0", (text) => text.replace(/"id": (\d+)/g, '"id": $1.0')],
  ["keys in capitals", (text) => text.replace(/"\w+":/g, (key) => key.toUpperCase())],
  ["words in capitals", (text) => text.replace(/"[a-z-]+-have"/g, (word) => word.toUpperCase())],
  ["tabs and no last newline", (text) => text.replaceAll("  ", "\t").trimEnd()],
])("a plan saved with %s reads the same, and stays so saved", (_, save) => {
  const machine = scratch({ "prd.json": generatePlan(30) });
  const read = () => [["status"], ["next"], ["lint"]].map((command) => machine.json(command));
  const clean = read();
  machine.write({ "prd.json": save(machine.read("prd.json")) });
  expect(read()).toEqual(clean);
  expectLossless(machine, "prd.json");
});

test.each([{ roadmap: ["Someday"] }, JSON.parse(shape("damaged-flattened.json")), 7])(
  "JSON with no tasks opens, and says so: %j",
  (content) => {
    const machine = scratch({ "prd.json": content });
    machine.json(["init"]);
    const { tasks, warnings } = machine.json(["status"]);
    expect(tasks).toEqual([]);
    expect(warnings.join()).toContain("no tasks that Ballast recognises");
  },
);

test("the lead picks one of several plans", () => {
  const machine = scratch({ "prd.json": generatePlan(2), "ralph/prd.json": generatePlan(5) });
  machine.json(["init"]);
  expect(machine.json(["plan", "use"]).found).toEqual(["prd.json", "ralph/prd.json"]);
  expect(machine.ballast(["plan", "use", "ralph/prd.json"], { agent: true }).code).toBe(1);
  machine.json(["plan", "use", "ralph/prd.json"]);
  expect(machine.json(["status"], { agent: true }).tasks).toHaveLength(5);
});

test.each(
  [
    ["32 MB", `{"note": "${"x".repeat(32 << 20)}"}`],
    ["128 levels", `${"[".repeat(129)}${"]".repeat(129)}`],
    ["128 levels", "[".repeat(1 << 20) + "]".repeat(1 << 20)],
    ["code fence", "```json\n{}\n```"],
    ["double quotes", "{'tasks': []}"],
    ["no such word", '{"passes": True}'],
    ["line 2, column 1: trailing comma", '{"tasks": [],\n}'],
  ].map(([cause, text]) => ({ cause, text })),
)("a plan that cannot be read is an error: $cause", ({ cause, text }) => {
  const machine = scratch({ "prd.json": text });
  for (const command of [["status"], ["lint"], ["task", "add", "--title", "New"]]) {
    expect(machine.ballast(command)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(cause),
    });
  }
  expect(machine.read("prd.json") === text).toBe(true);
});

test("lint exits 1 for an error and 0 for a warning", () => {
  const plan = generatePlan(3);
  plan.features.push({ id: 2, name: "Empty" });
  const machine = scratch({ "prd.json": plan });
  expect(machine.json(["lint"]).problems).toMatchObject([
    { severity: "warning", code: "feature_without_tasks" },
  ]);
  plan.tasks[0].dependencies = [9];
  machine.write({ "prd.json": plan });
  expect(machine.json(["lint"], { code: 1 }).problems[0]).toMatchObject({
    severity: "error",
    code: "missing_dependency",
    message: "Task 1 depends on task 9, which does not exist.",
  });
});
