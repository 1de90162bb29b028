import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openWindow } from "../support/scratch.ts";
import { agentIn, failTax, proveTotal, shop, shopFiles } from "../support/shop.ts";
import { Key } from "../support/window.ts";

async function inboxOf(env) {
  const window = await openWindow(env);
  await window.show("Inbox");
  return window;
}

const taskOf = (env, id) => env.json(["status"]).tasks.find((task) => task.id === id);

test("a new request is announced by a notification and counted in the tray", async () => {
  const env = shop();
  const window = await inboxOf(env);
  await window.sees("Nothing needs you");
  const bus = await window.desktop.listen();

  agentIn(env).run('ballast block 3 --reason "No <b>printer</b> here"');
  await window.sees("No <b>printer</b> here", "main");
  await window.sees("1", ".sidebar-count");
  await expect.poll(bus).toMatch(/member=Notify.*Shop needs you.*No &lt;b>printer/s);
  await expect.poll(bus).toMatch(/NewLabel\s+string "1"/);
});

test("a blocked task shows its output and its changes, and can be rolled back and skipped", async () => {
  const env = shop();
  const agent = agentIn(env);
  proveTotal(agent);
  failTax(agent);
  const window = await inboxOf(env);
  await window.sees("the tax is wrong", '[role="log"]');
  await window.sees("price * 0.25", '[aria-label="Files that it changed"]');

  await window.click("Roll it back…");
  await window.click("Roll back 1 file");
  await expect.poll(() => env.exists("src/tax.mjs")).toBe(false);
  expect(env.read("src/total.mjs")).toContain("reduce");

  await window.click("Skip it");
  await window.sees("Nothing needs you");
  expect(taskOf(env, "2").state).toBe("skipped");
});

test("a risky command is refused with a note, allowed once, or allowed for good", async () => {
  const env = shop();
  const agent = agentIn(env);
  // Only the guard sees these: with a result given, the scripted host runs nothing.
  const attempt = (command) => agent.run(command, { code: 0 }).denied;
  const window = await inboxOf(env);

  expect(attempt("git push --force origin main")).toBeTruthy();
  await window.sees("git push --force origin main", '[aria-label="The command"]');
  await window.fill("Note for the agent", "Open a pull request");
  await window.press(Key.CONTROL, Key.SHIFT, Key.ENTER);
  await window.sees("Nothing needs you");
  expect(agent.think().join()).toContain("Open a pull request");

  expect(attempt("terraform destroy")).toBeTruthy();
  await window.click("Allow once");
  await window.sees("Nothing needs you");
  expect(attempt("terraform destroy")).toBeFalsy();
  expect(attempt("terraform destroy")).toBeTruthy();

  await window.click("Always allow");
  await expect.poll(() => env.read(".p0g/config.json")).toContain("terraform destroy");
  expect([attempt("terraform destroy"), attempt("terraform destroy")]).toEqual([
    undefined,
    undefined,
  ]);
});

test("a changed check shows before and after, and is put back", async () => {
  const env = shop();
  const agent = agentIn(env);
  proveTotal(agent);
  agent.edit("prd.json", "node tests/tax.mjs", "node --version");
  const window = await inboxOf(env);
  await window.sees("node tests/tax.mjs", "del");
  await window.sees("node --version", "ins");
  await window.click("Put it back");
  await window.sees("Nothing needs you");
  expect(env.readJson("prd.json").tasks[1].verification_cmd).toBe("node tests/tax.mjs");
});

test("a protected file is allowed, and a change that slipped through is reverted", async () => {
  const protectedPaths = { guard: { protected: ["README.md", "LICENSE"] } };
  const env = shop({
    ".p0g/config.json": protectedPaths,
    "tools/stamp.mjs": 'import fs from "node:fs"; fs.appendFileSync("README.md", "Stamped\\n");',
  });
  const agent = agentIn(env);
  const window = await inboxOf(env);

  expect(agent.write("LICENSE", "MIT\n").denied).toBeTruthy();
  await window.sees("LICENSE", '[aria-label="It wants to write"]');
  await window.click("Allow");
  await window.sees("Nothing needs you");
  expect(agent.write("LICENSE", "MIT\n").denied).toBeFalsy();

  agent.run("node tools/stamp.mjs");
  await window.sees("Stamped", ".lines");
  await window.click("Revert");
  await window.sees("Nothing needs you");
  expect(env.read("README.md")).toBe("# Shop\n");
});

test("requests of all projects share the inbox, and a double click answers only one", async () => {
  const env = shop();
  const other = path.join(env.home, "stall");
  fs.mkdirSync(other);
  const plan = { userStories: [{ id: "US-1", title: "Paint the sign", passes: false }] };
  fs.writeFileSync(
    path.join(other, "prd.json"),
    JSON.stringify({ ...shopFiles["prd.json"].project, ...plan, name: "Stall" }),
  );
  env.json(["-C", other, "init"]);
  env.ballast(["-C", other, "block", "US-1", "--reason", "No paint"], { agent: true });
  env.ballast(["block", "3", "--reason", "No printer"], { agent: true });

  const window = await inboxOf(env);
  await window.sees("Blocked task · Stall");
  await window.sees("Blocked task · Shop");
  await window.click("Paint the sign");
  await window.driver
    .actions()
    .doubleClick(await window.control("Approve and retry"))
    .perform();
  await window.seesNo("Blocked task · Stall");
  await window.sees("1 answer not yet delivered");
  expect(env.json(["-C", other, "inbox"])).toEqual([]);
  expect(env.json(["inbox"])).toHaveLength(1);
});

test("a project set up from a terminal is found while an agent is busy in another", async () => {
  const env = shop();
  const window = await inboxOf(env);
  await window.sees("Nothing needs you");
  const bus = await window.desktop.listen();
  // The tray's first count shows that the watcher has made its first round.
  env.ballast(["block", "3", "--reason", "No printer"], { agent: true });
  await expect.poll(bus).toMatch(/NewLabel\s+string "1"/);
  const busy = setInterval(() => env.write({ "build.log": `${Date.now()}` }), 200);
  onTestFinished(() => clearInterval(busy));

  const other = path.join(env.home, "stall");
  fs.mkdirSync(other);
  fs.writeFileSync(path.join(other, "prd.json"), JSON.stringify(shopFiles["prd.json"]));
  env.json(["-C", other, "init"]);
  env.ballast(["-C", other, "block", "3", "--reason", "No paint"], { agent: true });
  await expect.poll(bus).toMatch(/NewLabel\s+string "2"/);
});

test("changed settings are put back, and a late rollback is made, from the keyboard", async () => {
  const env = shop();
  const agent = agentIn(env);
  proveTotal(agent);
  const config = env.readJson(".p0g/config.json");
  const raise = () => env.write({ ".p0g/config.json": { ...config, max_attempts: 99 } });
  agent.tool("run_workflow", {}, raise);
  env.json(["rollback", "1"], { agent: true });
  env.write({ "README.md": "# Written since\n" });
  expect(env.json(["inbox"]).map(({ kind }) => kind)).toEqual(["goalpost", "rollback"]);

  const window = await inboxOf(env);
  await window.sees("99", "main");
  await window.type("j");
  await window.sees("total.mjs", "main");
  await window.press(Key.CONTROL, Key.ENTER);
  await expect.poll(() => env.read("src/total.mjs")).toBe(shopFiles["src/total.mjs"]);
  await window.click("Put it back");
  await window.sees("Nothing needs you");
  expect(env.json(["config", "max_attempts"])).toBe(3);
  expect(env.read("README.md")).toBe("# Written since\n");
});
