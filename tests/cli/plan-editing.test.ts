// Editing the plan from the command line, its history, and its repair.

import { expect, test } from "vitest";
import { finished } from "../support/chance.ts";
import { generatePlan } from "../support/plans.ts";
import { scratch } from "../support/scratch.ts";

const agent = { agent: true };

function project(files = { "prd.json": generatePlan(6) }) {
  const machine = scratch(files);
  machine.json(["init"]);
  return machine;
}

test("an agent takes an empty project to execution, from its sandbox", () => {
  const machine = project({});
  const phaseAfter = (...command) => {
    machine.json(command, agent);
    return machine.json(["status"], agent).phase;
  };
  expect([
    phaseAfter(
      "plan",
      "vision",
      "--name",
      "Diary",
      "--pitch",
      "For plants",
      "--user",
      "Gardener: forgets",
    ),
    phaseAfter("feature", "add", "--title", "Photos", "--moscow", "Must"),
    phaseAfter("task", "add", "--title", "Store", "--feature", "1", "--check", "npm test"),
  ]).toEqual(["needs_features", "needs_tasks", "ready_for_execution"]);
  expect(machine.readJson("prd.json")).toMatchObject({
    project: { name: "Diary" },
    vision: {
      elevator_pitch: "For plants",
      target_users: [{ persona: "Gardener", pain_points: ["forgets"] }],
    },
    features: [{ id: 1, name: "Photos", priority: "must-have" }],
    tasks: [
      { id: 1, feature_id: 1, description: "Store", passes: false, verification_cmd: "npm test" },
    ],
  });
  expect(machine.json(["lint"]).problems).toEqual([]);
  expect(machine.json(["plan", "history"])[0].author).toBe("agent");
});

test.each([true, false])("the first edit says what it added (set up: %s)", (setUp) => {
  const { stdout } = (setUp ? project : scratch)({}).ballast(["task", "add", "--title", "Store"]);
  expect(stdout).toBe("Added task 1: Store\n");
});

test("many entries are added at once, or none of them", () => {
  const machine = project();
  const add = (entries) =>
    machine.ballast(["task", "add", "--from", "-"], { input: JSON.stringify(entries) });
  const before = machine.read("prd.json");
  expect(add([{ title: "Fine" }, { title: "Lost", dependsOn: [99] }]).stderr).toContain(
    "no task 99",
  );
  expect(machine.read("prd.json")).toBe(before);
  const tasks = [
    { id: 7, title: "First", dependsOn: [8], feature: 2, passes: true, estimate: 3 },
    { id: 8, title: "Second", check: "npm test" },
    { id: 20, title: "Third" },
    { title: "Fourth" },
  ];
  expect(add({ features: [{ id: 2, title: "More" }], tasks }).code).toBe(0);
  expect(machine.readJson("prd.json").tasks.slice(6)).toMatchObject([
    { id: 7, description: "First", dependencies: [8], feature_id: 2, passes: false, estimate: 3 },
    { id: 8, verification_cmd: "npm test" },
    { id: 20 },
    { id: 21 },
  ]);
});

test("a cycle, a conflict and a needed task are refused by name", () => {
  const machine = project();
  const before = machine.read("prd.json");
  for (const [command, cause] of [
    [["task", "set", "4", "--depends-on", "5"], /cycle: .*4.*5.*4/],
    [
      ["task", "set", "1", "--title", "Mine", "--expect", "title=Old"],
      /Somebody else changed title/,
    ],
    [
      ["plan", "set", "project.name", "Mine", "--expect", "Old"],
      /Somebody else changed project.name/,
    ],
    [["task", "remove", "4"], /Task 4 is still needed by task 5/],
    [["feature", "remove", "1"], /Feature 1 is still needed by task 1/],
  ]) {
    expect(machine.ballast(command)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(cause),
    });
  }
  expect(machine.read("prd.json")).toBe(before);
  machine.json(["task", "remove", "4", "--yes"]);
  expect(machine.json(["lint"]).problems).toEqual([]);
});

test("any field is read, set and removed, and an edit's undo takes it back", () => {
  const machine = project();
  const before = machine.read("prd.json");
  const { undo } = machine.json(["plan", "set", "project.version", "2"]);
  expect(machine.json(["plan", "get", "project.version"])).toBe("2");
  machine.json(["plan", "set", "--task", "3", "estimate.days", "2"]);
  expect(machine.readJson("prd.json").tasks[2].estimate).toEqual({ days: 2 });
  machine.json(["plan", "unset", "--task", "3", "estimate"]);
  machine.json(["plan", "apply", "-"], { input: JSON.stringify(undo) });
  expect(machine.read("prd.json")).toBe(before);
});

test.each([true, false])("edits from many processes all land (set up: %s)", async (setUp) => {
  const machine = (setUp ? project : scratch)({ "prd.json": generatePlan(6) });
  const titles = Array.from({ length: 18 }, (_, index) => `Edit ${index}`);
  const edit = (title, index) => {
    const command = index < 6 ? ["set", `${index + 1}`] : ["add"];
    return finished(
      machine.start(["task", ...command, "--title", title], { agent: index % 2 === 0 }),
    );
  };
  const results = await Promise.all(titles.map(edit));
  expect(results.filter(({ code }) => code !== 0)).toEqual([]);
  const { tasks, warnings } = machine.json(["status"]);
  expect(tasks.map((task) => task.title).toSorted()).toEqual(titles.toSorted());
  expect(new Set(tasks.map((task) => task.id)).size).toBe(18);
  expect(warnings.join()).not.toContain("stale");
});

test.each([
  ["is empty", () => ""],
  ["was emptied", () => "{}"],
  ["ends too early", (text) => text.slice(0, 900)],
  ["holds a single task", (text) => JSON.parse(text).tasks[3]],
  ["was deleted", () => undefined],
])("when the plan %s, the last good one is shown and restored in one step", (cause, wreck) => {
  const machine = project({ "plans/prd.json": generatePlan(6) });
  machine.json(["task", "set", "4", "--title", "The latest edit"]);
  const good = machine.read("plans/prd.json");
  machine.remove("plans/prd.json");
  if (wreck(good) !== undefined) machine.write({ "plans/prd.json": wreck(good) });

  const status = machine.ballast(["status"]);
  expect(status).toMatchObject({ code: 2, stdout: expect.stringContaining("The latest edit") });
  for (const { stderr } of [status, machine.ballast(["task", "add", "--title", "New"], agent)]) {
    expect(stderr).toContain(cause);
    expect(stderr).toContain("ballast plan restore");
  }
  expect(machine.ballast(["plan", "restore"], agent).code).toBe(1);
  machine.json(["plan", "restore"]);
  expect(machine.read("plans/prd.json")).toBe(good);
  expect(machine.json(["plan", "history"]).map((revision) => revision.good)).toEqual([
    true,
    false,
    true,
    true,
  ]);
});

test("restoring over a sound plan shows what it would change, and asks", () => {
  const machine = project();
  const first = machine.read("prd.json");
  machine.json(["task", "set", "4", "--title", "Renamed"]);
  const [latest, earlier] = machine.json(["plan", "history"]).map(({ id }) => String(id));
  expect(machine.ballast(["plan", "diff", latest]).stdout).toContain("+ description: Renamed");
  expect(machine.ballast(["plan", "show", earlier]).stdout).toBe(first);
  expect(machine.ballast(["plan", "restore", earlier])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("- description: Renamed"),
  });
  machine.json(["plan", "restore", earlier, "--yes"]);
  expect(machine.read("prd.json")).toBe(first);
  expect(machine.json(["lint"]).problems).toEqual([]);
});

test("restoring the plan from a backup is not taken for a stale writer", () => {
  const machine = project();
  const { id } = machine.json(["backup", "create"]);
  machine.json(["task", "set", "4", "--title", "Renamed"]);
  machine.json(["backup", "restore", String(id), "prd.json", "--yes"]);
  expect(machine.read("prd.json")).not.toContain("Renamed");
  expect(machine.json(["lint"]).problems).toEqual([]);
});

test("an agent's new check waits in the inbox, and rejecting puts the old one back", () => {
  const machine = project();
  const before = machine.read("prd.json");
  const { stdout } = machine.ballast(["task", "set", "3", "--check", "ls"], agent);
  expect(stdout).toContain("the accepted version stays in force");
  expect(machine.json(["next"], agent).task).toMatchObject({ id: "3", check: "sh tests/run.sh 3" });
  const inbox = machine.json(["inbox"]);
  expect(inbox).toMatchObject([{ kind: "goalpost", task: "3" }]);
  machine.json(["reject", String(inbox[0].id)]);
  expect(machine.read("prd.json")).toBe(before);
});
