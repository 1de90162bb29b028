import { expect, test } from "vitest";
import { openWindow, scratch } from "../support/scratch.ts";
import { agentIn, proveTotal, shop, total } from "../support/shop.ts";
import { Key } from "../support/window.ts";

const needsYou = '[aria-label="Needs you"]';

test("progress, presence and news follow an agent, and a bare claim is kept apart from proof", async () => {
  const env = shop();
  const window = await openWindow(env);
  await window.sees("Loop", '[aria-current="step"]');
  await window.sees("no hook has fired", "main");
  await window.click("Mark seen");
  await window.sees("Lately");

  const agent = agentIn(env);
  await window.sees("Agent working", "main");
  proveTotal(agent);
  await window.sees("1 of 3 tasks proven");
  await window.sees("Task 1 (Add up the basket) passed", '[aria-label="Since you last looked"]');
  expect(agent.stop()).toBeUndefined();
  await window.sees("Agent idle", "main");

  const plan = env.readJson("prd.json");
  plan.tasks[2].passes = true;
  env.write({ "prd.json": plan });
  await window.find('.progress .meter[aria-label="1 proven, 1 only claimed, 1 to do"]');
  await window.sees("1 of 3 tasks proven");
});

test("a turn that ended unchecked and files that no task accounts for wait for the lead", async () => {
  const env = shop();
  const window = await openWindow(env);
  await window.sees("Nothing is waiting for you.");

  const agent = agentIn(env, "Refactor the totals thoroughly");
  agent.write("src/total.mjs", total("1"));
  while (agent.stop());
  await window.sees("Ended unchecked: Refactor the totals thoroughly", needsYou);
  await window.sees("1 file changed with no task or note", needsYou);

  await window.click("Accept", needsYou);
  await window.seesNo("Ended unchecked", needsYou);
  await window.click("Add a note…");
  await window.fill("Note", `An experiment${Key.ENTER}`);
  await window.sees("Nothing is waiting for you.");
  expect(env.read("progress.txt")).toContain("An experiment");
});

test("an empty folder is at the first step and says what to do, and opening it writes nothing", async () => {
  const env = scratch();
  const window = await openWindow(env);
  await window.sees("Vision", '[aria-current="step"]');
  await window.sees("Write the vision");
  await window.show("Backups");
  await window.sees("Ballast is not set up here yet");
  expect(env.exists(".p0g") || env.exists("prd.json")).toBe(false);
});
