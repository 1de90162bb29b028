// The whole loop, once: the real binary behind the scripted host, and the real window.

import { expect, test } from "vitest";
import { Antigravity } from "../support/host.ts";
import { openWindow, scratch } from "../support/scratch.ts";
import { theirHooks } from "../support/settings.ts";
import { failTax, RIGHT_TOTAL, shopFiles, total } from "../support/shop.ts";

const SECRET = `ghp_${"a1B2c3".repeat(6)}`;
const RIGHT_TAX = "export const tax = (price) => price * 0.2;\n";

test("a lead sets a project up, plans, follows an agent, unblocks it, and gets work back", async () => {
  const env = scratch({ ...shopFiles, ".agents/hooks.json": theirHooks });
  const tasks = () => env.json(["status"]).tasks.map(({ state, proof }) => `${state} ${proof}`);
  const window = await openWindow(env);

  // A button wires the hooks beside those that are there, and takes the first backup.
  await window.click("Set up Ballast");
  await window.sees("What will be written");
  await window.click("Set up Ballast", "main");
  await window.sees("Wired for Antigravity");
  expect(env.readJson(".agents/hooks.json")).toMatchObject(theirHooks);
  expect(env.exists(`${env.home}/.local/bin/ballast`)).toBe(true);
  await window.show("Backups");
  await window.sees("At setup");

  // The PRD and the board change the file, and the graph shows its tasks.
  await window.show("PRD");
  await window.fill("Vision", "A till for fairs");
  await expect.poll(() => env.readJson("prd.json").vision.elevator_pitch).toBe("A till for fairs");
  await window.show("Board");
  await window.drag(
    await window.find('[data-card="feature 2"]'),
    await window.find('.column:has([aria-label="Must"])'),
  );
  await expect.poll(() => env.readJson("prd.json").features[1].priority).toBe("must-have");
  await window.show("Graph");
  await window.sees("Charge sales tax", '[data-task="2"]');

  // An agent, with the store out of its reach, proves a task while the window follows.
  await window.show("Overview");
  const agent = new Antigravity(env);
  agent.prompt("Work through the plan");
  await window.sees("Agent working");
  expect(agent.run("ballast next").output).toContain("Add up the basket");
  agent.run("ballast start 1");
  agent.write("src/total.mjs", RIGHT_TOTAL);
  expect(agent.run("ballast verify 1").code).toBe(0);
  await window.sees("1 of 3 tasks proven");
  expect(tasks()[0]).toBe("passed proven");
  expect(env.read("progress.txt")).toContain("Add up the basket");

  // The third failure blocks the next task, and a bare claim proves nothing.
  failTax(agent, `console.log("Using ${SECRET}");\n`);
  expect(env.read("errors.log")).toContain("the tax is wrong");
  expect(env.read("errors.log")).not.toContain(SECRET);
  const plan = env.readJson("prd.json");
  plan.tasks[2].passes = true;
  env.write({ "prd.json": plan });
  await window.find('.progress .meter[aria-label="1 proven, 1 only claimed, 1 blocked"]');

  // The lead answers with a note, which reaches the agent at its next model call.
  await window.click("Charge sales tax", '[aria-label="Needs you"]');
  await window.sees("the tax is wrong", '[role="log"]');
  expect(await window.text('[role="log"]')).not.toContain(SECRET);
  await window.fill("Note for the agent", "The rate is 20%");
  await window.click("Approve and retry");
  await window.click("1 answer not yet delivered");
  await window.sees("Queued", '[aria-label="Your answer"]');
  expect(agent.think().join()).toContain("The rate is 20%");
  await window.sees("Delivered", '[aria-label="Your answer"]');
  agent.run("ballast start 2");
  agent.write("src/tax.mjs", RIGHT_TAX);
  expect(agent.run("ballast verify 2").code).toBe(0);
  expect(agent.stop()).toBeUndefined();
  await window.show("Activity");
  await window.sees("ballast verify 2", ".steps");

  // The lead picks a backup, sees what would change, restores it, and undoes that.
  await window.show("Backups");
  await window.fill("Search backups", "setup");
  await window.click("At setup");
  await window.click("Compare", "main");
  await window.sees("price * 0.2", ".backup-changes");
  await window.type("r");
  await window.sees("takes back the work of tasks 1, 2", ".modal");
  await window.click("Restore 2 files");
  await window.sees("Put back 2 files.");
  expect([env.read("src/total.mjs"), env.exists("src/tax.mjs")]).toEqual([total("0"), false]);
  expect(tasks()[1]).toBe("pending none");

  await window.click("Undo last restore");
  await window.click("Undo the restore");
  await expect.poll(() => env.read("src/tax.mjs")).toBe(RIGHT_TAX);
  expect(env.read("src/total.mjs")).toBe(RIGHT_TOTAL);
});
