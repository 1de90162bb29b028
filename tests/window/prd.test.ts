import { expect, test } from "vitest";
import { openWindow, scratch } from "../support/scratch.ts";
import { agentIn, shop, shopPlan } from "../support/shop.ts";
import { Key } from "../support/window.ts";

async function prd(env) {
  const window = await openWindow(env);
  await window.show("PRD");
  await window.control("Vision");
  return window;
}

const planOf = (env) => () => env.readJson("prd.json");
const visionOf = (env) => () => env.readJson("prd.json").vision;

/** Puts the cursor at the end of a field, or so many characters into it. */
async function enter(window, label, at) {
  await window.evaluate(
    (field, at) => {
      field.focus();
      field.setSelectionRange(at ?? field.value.length, at ?? field.value.length);
    },
    await window.control(label),
    at,
  );
}

const textIn = (window, label) => async () =>
  window.evaluate((field) => field.value, await window.control(label));

test("typing saves its own value and no other byte, and can be undone and redone", async () => {
  const text =
    `${JSON.stringify({ ...shopPlan, budget: { ticket: 1, note: "tight" } }, null, "\t")}\n`
      .replace('"ticket": 1', '"ticket": 12345678901234567891')
      .replaceAll("\n", "\r\n");
  const env = shop({ "prd.json": text });
  const window = await prd(env);
  const file = () => env.read("prd.json");

  await enter(window, "Vision");
  await window.type(" and fairs");
  const edited = text.replace("market stalls", "market stalls and fairs");
  await expect.poll(file).toBe(edited);
  await window.sees("Saved");

  await window.fill("Note", "roomy");
  await expect.poll(file).toBe(edited.replace("tight", "roomy"));

  await window.press(Key.CONTROL, "z");
  await expect.poll(file).toBe(edited);
  await expect.poll(textIn(window, "Note")).toBe("tight");
  await window.click("Redo");
  await expect.poll(file).toBe(edited.replace("tight", "roomy"));
});

test("a first edit makes the plan, and a list is added to and reordered", async () => {
  const env = scratch();
  const window = await prd(env);
  const constraints = () => env.readJson("prd.json").constraints;

  await window.click("Add to Constraints");
  await window.type("Offline", Key.ENTER, "Cheap", Key.ENTER, "By May");
  await expect.poll(constraints).toEqual(["Offline", "Cheap", "By May"]);

  await window.press(Key.ALT, Key.ARROW_UP);
  await expect.poll(constraints).toEqual(["Offline", "By May", "Cheap"]);

  const list = "[aria-label=Constraints]";
  await window.drag(
    await window.find(`${list} li .grip`),
    await window.control("Add to Constraints"),
  );
  await expect.poll(constraints).toEqual(["By May", "Cheap", "Offline"]);
});

test("an agent's edits arrive while the lead types, and take neither the cursor nor the text", async () => {
  const env = shop({ "prd.json": { ...shopPlan, constraints: ["Works offline", "Cheap"] } });
  const agent = agentIn(env);
  const window = await prd(env);

  await enter(window, "Constraints 1", "Works".length);
  await window.type(" ful");
  await expect.poll(planOf(env)).toMatchObject({ constraints: ["Works ful offline", "Cheap"] });
  agent.edit("prd.json", '"Works ful offline"', '"No cloud", "Works ful offline"');
  agent.edit("prd.json", "done by hand", "done on paper");
  await expect.poll(textIn(window, "Problem")).toBe("Sums are done on paper");
  await expect.poll(textIn(window, "Constraints 1")).toBe("No cloud");

  await window.type("ly");
  await expect.poll(planOf(env)).toMatchObject({
    vision: { problem_statement: "Sums are done on paper" },
    constraints: ["No cloud", "Works fully offline", "Cheap"],
  });
  await window.seesNo("Somebody else");
});

test("a true conflict shows both values, and the lead picks one", async () => {
  const env = shop();
  const agent = agentIn(env);
  const window = await prd(env);

  for (const [mine, theirs, button, kept] of [
    ["A till for fairs", "A till for shops", "Keep mine", "A till for fairs"],
    ["A till for vans", "A till for boats", "Take theirs", "A till for boats"],
  ]) {
    await window.fill("Vision", mine);
    await expect.poll(visionOf(env)).toMatchObject({ elevator_pitch: mine });
    agent.edit("prd.json", mine, theirs);
    await window.sees(mine, ".conflict");
    await window.sees(theirs, ".conflict");
    expect(await textIn(window, "Vision")()).toBe(mine);
    expect(visionOf(env)().elevator_pitch).toBe(theirs);

    await window.click(button);
    await window.seesNo("Somebody else");
    await expect.poll(visionOf(env)).toMatchObject({ elevator_pitch: kept });
    await expect.poll(textIn(window, "Vision")).toBe(kept);
  }
});

test("the JSON tab marks a slip in place, saves nothing of it, and merges once it is mended", async () => {
  const env = shop();
  const agent = agentIn(env);
  const window = await prd(env);
  const before = env.read("prd.json");

  await window.click("JSON");
  await (await window.find(".cm-content")).click();
  await window.press(Key.CONTROL, Key.HOME);
  await window.type(Key.END, '"owner" "Sales"');
  await window.sees("line 1, column", ".raw");
  await window.find(".cm-lintRange-error");
  expect(env.read("prd.json")).toBe(before);

  agent.edit("prd.json", "done by hand", "done on paper");
  await window.type(",", ...Array(9).fill(Key.ARROW_LEFT), ":");
  await expect.poll(planOf(env)).toMatchObject({
    owner: "Sales",
    vision: { problem_statement: "Sums are done on paper" },
  });
  await window.sees("done on paper", ".cm-content");
  await window.seesNo("Not saved");
});

test("a plan that is not JSON is mended in the window, even before Ballast is set up", async () => {
  const env = scratch({ "prd.json": '{"name": "Kiosk", "tasks": [],}' });
  const window = await openWindow(env);
  await window.sees("trailing comma");
  await window.click("Mend it");
  await window.find(".cm-lintRange-error");
  await (await window.find(".cm-content")).click();
  await window.type(Key.END, Key.ARROW_LEFT, Key.BACK_SPACE);
  await expect.poll(() => env.read("prd.json")).toBe('{"name": "Kiosk", "tasks": []}');
  await window.seesNo("trailing comma");
});

test("the history shows who changed what, restores a revision, and the plan exports", async () => {
  const env = shop();
  agentIn(env).edit("prd.json", "market stalls", "airports");
  const window = await prd(env);

  await window.click("History");
  await window.sees("An agent");
  await window.sees("market stalls", "del");
  await window.sees("airports", "ins mark");

  await (await window.find("[aria-label=Revisions] [data-index='1'] button")).click();
  await window.click("Restore…");
  await window.sees("market stalls", ".modal ins");
  await window.click("Restore");
  await expect.poll(visionOf(env)).toEqual(shopPlan.vision);

  await window.click("Export");
  await window.sees("# Shop", ".modal");
  await window.sees("Charge sales tax", ".modal");
});

test("HTML in plan text stays text in every view", async () => {
  const html = `<img class="planted" src=x onerror="document.title='ran'"><b class="planted">bold</b>`;
  const env = shop({
    "prd.json": {
      project: { name: html },
      [html]: html,
      features: [{ id: 1, name: html, description: html }],
      tasks: [{ id: 1, feature_id: 1, description: html, dependencies: [html], passes: false }],
    },
  });
  const window = await prd(env);
  const planted = () => window.evaluate(() => document.querySelectorAll(".planted").length);
  expect(await textIn(window, "Name")()).toBe(html);

  for (const step of [
    () => window.click("JSON").then(() => window.sees("onerror", ".cm-content")),
    () => window.click("History").then(() => window.sees("onerror", ".sheet")),
    () => window.show("Board").then(() => window.sees(html, ".tile")),
    () => window.click("problem").then(() => window.sees("<img", ".modal")),
    () => window.click("Close").then(() => window.show("Graph")),
    () => window.sees(html, ".node"),
    () => window.click("Table").then(() => window.click(html, ".tasks-table")),
    () => window.sees(html, "aside.page"),
  ]) {
    await step();
    expect(await planted()).toBe(0);
  }
});
