import { expect, test } from "vitest";
import { openWindow } from "../support/scratch.ts";
import { agentIn, failTax, proveTotal, RIGHT_TOTAL, shop, total } from "../support/shop.ts";

const conversations = 'section[aria-label="Conversations"]';

async function activityOf(env) {
  const window = await openWindow(env);
  await window.show("Activity");
  return window;
}

test("a turn shows live with its commands, changes and gate decisions, and can be gone back on", async () => {
  const env = shop();
  const window = await activityOf(env);
  await window.sees("No agent has worked here yet");

  const agent = agentIn(env, "Refactor the totals thoroughly");
  await window.sees("Working", ".turn");
  agent.write("src/total.mjs", RIGHT_TOTAL);
  agent.run("npm test || true", { code: 0 });
  await window.sees("Does not count", ".steps");
  expect(agent.stop()).toBeTruthy();
  await window.sees("Sent back for proof", ".steps");
  agent.run("npm test", { code: 0 });
  expect(agent.stop("The totals add up now.")).toBeUndefined();
  await window.sees("Checked", ".turn .badge");
  await window.sees("The totals add up now.", "blockquote");

  await window.click("total.mjs", '[aria-label="Changed files"]');
  await window.sees("prices.reduce", ".lines");
  await window.click("Go back to before this turn…");
  await window.click("Restore 1 file");
  await expect.poll(() => env.read("src/total.mjs")).toBe(total("0"));
});

test("one search narrows the conversations, the log and the files", async () => {
  const env = shop();
  const first = agentIn(env, "Add up the basket");
  proveTotal(first);
  first.stop();
  failTax(agentIn(env, "Now the next one"));
  const window = await activityOf(env);
  await window.sees("Add up the basket", conversations);

  await window.fill("Search", "tax", "main");
  await window.seesNo("Add up the basket", conversations);
  await window.sees("src/tax.mjs", ".steps");

  await window.click("Everything");
  await window.sees("is blocked", "main");
  expect(await window.text("main")).not.toContain("ballast verify 1");

  await window.click("errors.log");
  await window.sees("the tax is wrong", '[role="log"]');
  await window.fill("Search", "", "main");
  await window.click("progress.txt");
  env.ballast(["note", "Prices are in cents"]);
  await window.sees("Prices are in cents", '[role="log"]');
  await window.click("AGENTS.md");
  await window.sees("# Project guide", ".lines");
});
