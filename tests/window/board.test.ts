import { expect, test } from "vitest";
import { openWindow, scratch } from "../support/scratch.ts";
import { shop, shopPlan } from "../support/shop.ts";
import { Key } from "../support/window.ts";

const column = (name) => `.column:has([aria-label="${name}"])`;
const card = (name) => `[data-card="${name}"]`;

async function board(env) {
  const window = await openWindow(env);
  await window.show("Board");
  return window;
}

const prioritiesOf = (env) => () => env.json(["status"]).features.map(({ moscow }) => moscow);

test("a dropped card is saved in the file's own words, moves the shares, and can be undone", async () => {
  const env = shop();
  const before = env.read("prd.json");
  const window = await board(env);
  await window.sees("67%", column("Must"));

  await window.drag(await window.find(card("feature 2")), await window.find(column("Must")));
  await window.sees("Receipts", column("Must"));
  await window.sees("100%", column("Must"));
  expect(env.read("prd.json")).toBe(before.replace("should-have", "must-have"));
  expect(await window.text(".detail")).toBe("");

  await window.press(Key.CONTROL, "z");
  await window.sees("Receipts", column("Should"));
  expect(env.read("prd.json")).toBe(before);
});

test("the keyboard goes from card to card, moves one, and opens it", async () => {
  const env = shop();
  const window = await board(env);
  const focused = () => window.evaluate(() => document.activeElement.dataset.card);
  await window.evaluate((tile) => tile.focus(), await window.find(card("feature 1")));

  await window.type(Key.ARROW_RIGHT);
  await expect.poll(focused).toBe("feature 2");
  for (const name of ["Could", "Won't", "Unsorted"]) {
    await window.press(Key.SHIFT, Key.ARROW_RIGHT);
    await window.sees("Receipts", column(name));
    await expect.poll(focused).toBe("feature 2");
  }
  await expect.poll(prioritiesOf(env)).toEqual(["must", null]);

  await window.type(Key.ENTER);
  await window.sees("Feature 2", ".detail");
});

test("a card shows its lint, and search and the filter narrow the board", async () => {
  const features = [...shopPlan.features, { id: 3, name: "Refunds", priority: "nice-to-have" }];
  const tasks = shopPlan.tasks.map((task) => ({ ...task, type: "create" }));
  const env = shop({ "prd.json": { ...shopPlan, features, tasks } });
  const window = await board(env);
  const [{ message }] = env.json(["lint"]).problems;
  expect(await (await window.find(`${card("feature 3")} .badge`)).getAttribute("title")).toBe(
    message,
  );

  await window.fill("Search cards", "sales tax");
  await window.seesNo("Receipts", ".board");
  await window.sees("Checkout", ".board");
  await window.fill("Search cards", "");
  await window.choose("Filter", "With problems");
  await window.seesNo("Checkout", ".board");
  await window.sees("Refunds", ".board");

  await window.click("1 problem");
  await window.click(message);
  await window.sees("Feature 3", ".detail");
  await window.sees(message, ".detail");
});

test("from an empty project: a feature, its criteria, a task and a dependency", async () => {
  const env = scratch();
  const window = await board(env);
  await window.sees("No features yet");

  for (const title of ["Accounts", "Sharing"]) {
    await window.click("New feature");
    await window.fill("Title", title);
    await window.type(Key.ENTER);
    await window.sees(title, column("Unsorted"));
  }
  await window.sees("Feature 2", ".detail");
  await window.click("Add to Criteria");
  await window.type("A link opens it");
  await window.click("Add a dependency");
  await window.click("Accounts");
  await window.click("Add a task");
  await window.fill("Title", "Make the link");
  await window.fill("Check", "sh tests/link.sh");
  await window.click("Add task");

  await expect
    .poll(() => env.readJson("prd.json"))
    .toMatchObject({
      features: [
        { name: "Accounts" },
        { acceptance_criteria: ["A link opens it"], dependencies: [1] },
      ],
      tasks: [
        { feature_id: 2, description: "Make the link", verification_cmd: "sh tests/link.sh" },
      ],
    });
  await window.sees("0/1 proven", card("feature 2"));
});
