import { expect, test } from "vitest";
import { generatePlan } from "../support/plans.ts";
import { openWindow } from "../support/scratch.ts";
import { agentIn, shop } from "../support/shop.ts";
import { Key } from "../support/window.ts";

const node = (id) => `[data-task="${id}"]`;

async function graph(env) {
  const window = await openWindow(env);
  await window.show("Graph");
  await window.find(".node");
  return window;
}

const all = (window, selector) => () =>
  window.evaluate(
    (selector) =>
      [...document.querySelectorAll(selector)].map((one) => one.dataset.task ?? one.innerText),
    selector,
  );
const dependenciesOf = (env) => () =>
  env.readJson("prd.json").tasks.map(({ dependencies }) => dependencies);

test("a drag adds a dependency, a cycle is refused by name, and Delete removes one", async () => {
  const env = shop();
  const window = await graph(env);

  await window.drag(await window.find(node(2)), await window.find(node(3)));
  await expect.poll(dependenciesOf(env)).toEqual([[], [1], [2]]);
  const wire = await window.find(`[data-wire='["2","3"]']`);

  const linked = env.read("prd.json");
  await window.drag(await window.find(node(3)), await window.find(node(1)));
  await window.sees("That would make a cycle");
  expect(env.read("prd.json")).toBe(linked);

  const { x, y, width, height } = await window.evaluate(
    (wire) => wire.getBoundingClientRect().toJSON(),
    wire,
  );
  const middle = { x: Math.round(x + width / 2), y: Math.round(y + height / 2), duration: 0 };
  await window.driver.actions().move(middle).click().perform();
  await window.control("Remove the dependency of 3 on 2");
  await window.type(Key.DELETE);
  await expect.poll(dependenciesOf(env)).toEqual([[], [1], []]);
});

test("it shows what is ready, the critical path, and all that a blocked task holds up", async () => {
  const env = shop();
  const window = await graph(env);
  const picked = all(window, ".node[data-dimmed=false]");

  await window.click("Ready: 2");
  await expect.poll(picked).toEqual(["1", "3"]);
  await window.click("Critical path: 2");
  await expect.poll(picked).toEqual(["1", "2"]);

  agentIn(env).run("ballast block 1 --reason 'No price list'");
  await window.sees("Blocked, holds up 1", node(1));
  await window.click("Held up: 1");
  await expect.poll(picked).toEqual(["2"]);
});

test("a feature or a neighbourhood narrows it, by keyboard too, and the table sorts the same tasks", async () => {
  const window = await graph(shop());
  await window.choose("Filter by feature", "Receipts");
  await expect.poll(all(window, ".node")).toEqual(["3"]);
  await window.choose("Filter by feature", "All features");
  await window.find(node(1));

  await window.evaluate(() => document.querySelector(".canvas-frame").focus());
  await window.type(Key.ARROW_RIGHT, Key.ARROW_RIGHT, Key.ENTER);
  await window.sees("Task 2", ".detail");
  await window.click("Show its neighbourhood");
  await expect.poll(all(window, ".node")).toEqual(["1", "2"]);

  const ids = all(window, "span[data-cell=id]");
  await window.click("Table");
  await expect.poll(ids).toEqual(["1", "2"]);
  await window.click("Show all tasks");
  await window.click("Sort by Task");
  await window.click("Sort by Task");
  await expect.poll(ids).toEqual(["3", "2", "1"]);
});

test("in a large plan only the lead moves the viewport, and fit shows all of it", async () => {
  const env = shop({ "prd.json": generatePlan(600) });
  const window = await graph(env);
  const viewport = () => window.evaluate(() => document.querySelector(".world").style.transform);
  const opened = await viewport();
  await window.find(node(env.json(["status"]).next));

  await (await window.find(".minimap > div")).click();
  await expect.poll(viewport).not.toBe(opened);
  const moved = await viewport();
  const shown = await all(window, ".node")();
  expect(shown.length).toBeLessThan(100);

  env.json(["task", "set", shown[0], "--title", "Renamed meanwhile"]);
  await window.sees("Renamed meanwhile", node(shown[0]));
  expect(await viewport()).toBe(moved);

  await window.click("Fit the graph");
  await window.find(".canvas-frame .silhouette");
  await expect.poll(all(window, ".node, .minimap")).toEqual([]);
});
