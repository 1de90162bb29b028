import { expect, test } from "vitest";
import { openWindow } from "../support/scratch.ts";
import {
  agentIn,
  failTax,
  proveTotal,
  RIGHT_TOTAL,
  shop,
  shopPlan,
  total,
} from "../support/shop.ts";
import { Key } from "../support/window.ts";

const PANE = ".detail";

async function pane(env, title) {
  const window = await openWindow(env);
  await window.show("Graph");
  await window.click(title, ".canvas");
  await window.control("Title", PANE);
  return window;
}

const withFirstTask = (fields) => ({
  "prd.json": { ...shopPlan, tasks: shopPlan.tasks.with(0, { ...shopPlan.tasks[0], ...fields }) },
});
const standingOf = (env, at) => () => env.json(["status"]).tasks[at];

test("every field is edited in place, also one that Ballast does not know", async () => {
  const env = shop(withFirstTask({ estimate: 3 }));
  const window = await pane(env, "Add up the basket");

  await window.fill("Title", "Sum the basket", PANE);
  await window.fill("Check", "node tests/sum.mjs", PANE);
  await window.fill("Context", "Prices are in cents", PANE);
  await window.fill("Estimate", "5", PANE);
  await window.choose("Feature", "Receipts", PANE);
  await expect
    .poll(() => env.readJson("prd.json").tasks[0])
    .toMatchObject({
      description: "Sum the basket",
      verification_cmd: "node tests/sum.mjs",
      context: "Prices are in cents",
      estimate: 5,
      feature_id: 2,
    });
  await window.sees("Sum the basket", ".canvas");

  await window.click("More", PANE);
  await window.click("Remove task");
  await window.sees("still needed by task 2", ".modal");
  await window.click("Remove");
  await expect
    .poll(() => env.readJson("prd.json").tasks)
    .toMatchObject([{ id: 2, dependencies: [] }, { id: 3 }]);
  await window.sees("Removed task 1");
  await window.press(Key.CONTROL, "z");
  await expect
    .poll(() => env.readJson("prd.json").tasks)
    .toMatchObject([{ id: 1 }, { dependencies: [1] }, { id: 3 }]);
});

test("half a command is never saved, since an agent could run it", async () => {
  const env = shop();
  const window = await pane(env, "Add up the basket");
  const first = () => env.readJson("prd.json").tasks[0];

  await window.fill("Check", "node tests", PANE);
  await window.sees("Saved when you leave it", PANE);
  // Saves go in order, so the earlier one would be there by the time that this one is.
  await window.choose("Feature", "Receipts", PANE);
  await expect
    .poll(first)
    .toMatchObject({ feature_id: 2, verification_cmd: "node tests/total.mjs" });

  await window.type("/sum.mjs", Key.ENTER);
  await expect.poll(first).toMatchObject({ verification_cmd: "node tests/sum.mjs" });
});

test("a command is shown before its first run, streams its output, and can be stopped", async () => {
  const script =
    "echo ran >> build/runs; echo Counting coins; until [ -e build/go ]; do sleep 0.1; done\n";
  const env = shop({
    ...withFirstTask({ verification_cmd: "sh slow.sh" }),
    "slow.sh": script,
    "build/runs": "",
  });
  const window = await pane(env, "Add up the basket");

  await window.click("Run check");
  await window.sees("sh slow.sh", ".modal");
  await window.click("Cancel");
  await window.click("Run check");
  await window.sees("sh slow.sh", ".modal");
  expect(env.read("build/runs")).toBe("");
  await window.click("Run");
  await window.sees("Counting coins", "[aria-label='Live output']");
  await window.click("Stop");
  await window.sees("has not been run yet", PANE);

  env.write({ "build/go": "" });
  await window.click("Run check");
  await window.sees("Proven", `${PANE} header`);
  expect(env.read("build/runs")).toBe("ran\nran\n");

  await window.click("Details");
  await window.fill("Check", "sh slow.sh again", PANE);
  await window.click("Run check");
  await window.sees("sh slow.sh again", ".modal");
});

test("a blocked task shows its attempts and its files, and is rolled back and unblocked", async () => {
  const env = shop();
  const agent = agentIn(env);
  proveTotal(agent);
  failTax(agent);
  const window = await pane(env, "Charge sales tax");

  await window.click("Attempts", PANE);
  await window.sees("3 of 3 attempts used", PANE);
  await window.sees("the tax is wrong", PANE);
  await window.click("Files changed");
  await window.sees("tax.mjs", PANE);
  await window.sees("price * 0.25", PANE);

  await window.click("More", PANE);
  await window.click("Roll back");
  await window.sees("tax.mjs", ".modal");
  await window.click("Roll back");
  await expect.poll(() => env.exists("src/tax.mjs")).toBe(false);
  expect(env.read("src/total.mjs")).toBe(RIGHT_TOTAL);

  await window.click("Unblock", PANE);
  await window.fill("Note", "The rate is 20%");
  await window.click("Unblock");
  await window.sees("Your guidance: The rate is 20%", PANE);
  expect(standingOf(env, 1)().state).toBe("pending");
});

test("a flag is explained, and the lead signs the task off", async () => {
  const env = shop(withFirstTask({ verification_cmd: "true" }));
  agentIn(env).run("ballast verify 1");
  const window = await pane(env, "Add up the basket");
  await window.sees("never fail", PANE);
  await window.sees("Claimed", `${PANE} header`);

  await window.click("Sign off", PANE);
  await window.click("Sign off");
  await expect.poll(standingOf(env, 0)).toMatchObject({ proof: "signed_off" });
});

test("Re-verify all finds a regression and leads to it", async () => {
  const env = shop();
  proveTotal(agentIn(env));
  env.write({ "src/total.mjs": total("4") });
  const window = await openWindow(env);
  await window.show("Board");

  await window.click("Re-verify all");
  await window.sees("node tests/total.mjs", ".modal");
  await window.click("Run");
  await window.sees("1 task did not pass again");
  await window.click("Task 1");
  await window.sees("Regressed", `${PANE} header`);
});
