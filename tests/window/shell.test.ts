import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { appBinary } from "../support/environment.ts";
import { openWindow, scratch } from "../support/scratch.ts";
import { shop, shopPlan } from "../support/shop.ts";
import { Key } from "../support/window.ts";

test("the welcome screen starts a new plan, and the next start opens it again", async () => {
  const env = scratch();
  const window = await openWindow(env, { args: [] });
  await window.click("Start a new plan");
  await window.fill("Folder", `~${Key.ENTER}`);
  await window.sees("is the home folder", ".modal");
  await window.fill("Folder", `~/code/bakery${Key.ENTER}`);
  await window.sees("bakery", ".progress");
  const plan = JSON.parse(fs.readFileSync(path.join(env.home, "code/bakery/prd.json"), "utf8"));
  expect(plan.project.name).toBe("bakery");
  await window.close();

  await (await openWindow(env, { args: [] })).sees("bakery", ".progress");
});

test("a folder that does not exist is named on the welcome screen", async () => {
  const env = scratch();
  const window = await openWindow(env, { args: [path.join(env.home, "nowhere")] });
  await window.sees("Welcome to Ballast");
  await window.sees("nowhere", ".toast");
});

test("a second start hands its folder to the first, and the switcher goes back", async () => {
  const env = shop();
  const other = path.join(env.home, "stall");
  fs.mkdirSync(other);
  const window = await openWindow(env);
  await window.sees("Shop", ".progress");

  const second = await window.desktop.launch(appBinary, [other]);
  await window.sees("stall", ".progress");
  await expect.poll(() => second.exitCode).toBe(0);
  await window.click("Switch project");
  await window.click("Shop");
  await window.sees("Shop", ".progress");
});

test("the size and the theme are remembered after Quit in the tray", async () => {
  const env = shop();
  const window = await openWindow(env);
  const bus = await window.desktop.listen();
  await window.resize(1000, 700);
  await window.click("Theme");
  await window.click("Dark");

  // A request changes the tray, which gives its address away.
  env.ballast(["block", "3", "--reason", "No printer"]);
  const changed = /sender=(\S+) .* path=(\S+); .* member=NewIcon$/m;
  await expect.poll(bus).toMatch(changed);
  const [, app, tray] = changed.exec(bus());
  const menu = (method, ...args) =>
    env.run(
      "dbus-send",
      [
        "--print-reply",
        `--dest=${app}`,
        `${tray}/Menu`,
        `com.canonical.dbusmenu.${method}`,
        ...args,
      ],
      { env: window.desktop.variables },
    );
  const items = () => menu("GetLayout", "int32:0", "int32:1", "array:string:label").stdout;
  await expect.poll(items).toContain("Inbox: 1 request");
  const quit = items()
    .split("struct {")
    .find((item) => item.includes("Quit"));
  menu(
    "Event",
    `int32:${/int32 (\d+)/.exec(quit)[1]}`,
    "string:clicked",
    "variant:int32:0",
    "uint32:0",
  );
  await expect.poll(() => menu("AboutToShow", "int32:0").code).not.toBe(0);
  await window.close();

  const again = await openWindow(env);
  const look = () => again.evaluate(() => [innerWidth, document.documentElement.dataset.theme]);
  await expect.poll(look).toEqual([1000, "dark"]);
});

test("the keyboard reaches views, commands and the list of shortcuts", async () => {
  const window = await openWindow(shop());
  await window.sees("Shop", ".progress");
  await window.type("g", "i");
  await window.sees("Inbox", "main h1");

  await window.press(Key.CONTROL, "k");
  await window.find(".palette input");
  await window.type("theme dark", Key.ENTER);
  const background = () => window.evaluate(() => getComputedStyle(document.body).backgroundColor);
  await expect.poll(background).toBe("rgb(14, 15, 18)");

  await window.type("?");
  await window.sees("Keyboard shortcuts", ".modal");
  await window.sees("Backups", ".modal");
});

test("every control in every view has a name", async () => {
  const window = await openWindow(shop());
  await window.sees("Shop", ".progress");
  const views = await window.evaluate(() =>
    [...document.querySelectorAll("nav button .grow")].map((name) => name.innerText),
  );
  expect(views.length).toBeGreaterThan(4);
  for (const view of views) {
    await window.show(view);
    await expect.poll(() => window.evaluate(() => !document.querySelector(".loading"))).toBe(true);
    const unnamed = await window.evaluate(() =>
      [...document.querySelectorAll("button, input, textarea, select")]
        .filter((it) => !(it.ariaLabel || it.labels.length || it.textContent.trim()))
        .map((it) => it.outerHTML),
    );
    expect({ view, unnamed }).toEqual({ view, unnamed: [] });
  }
});

test("a damaged plan shows as its last good version until it is repaired", async () => {
  const env = shop();
  const good = env.read("prd.json");
  const window = await openWindow(env);
  await window.sees("0 of 3 tasks proven");

  env.write({ "prd.json": good.slice(0, 200) });
  await window.sees("You are looking at its last good version.");
  await window.sees("line ", '[role="alert"]');
  await window.sees("0 of 3 tasks proven");
  expect(env.read("prd.json")).toBe(good.slice(0, 200));

  await window.click("Repair");
  await window.seesNo("last good version");
  expect(env.read("prd.json")).toBe(good);
});

test("HTML in a plan stays text, and the page can neither run it nor reach past its commands", async () => {
  const html = `<img src=x onerror="document.title='ran'">`;
  const features = shopPlan.features.map((feature) => ({ ...feature, name: html }));
  const window = await openWindow(shop({ "prd.json": { ...shopPlan, features } }));
  await window.sees(html, '[aria-label="Features"]');
  expect(await window.evaluate(() => document.querySelectorAll("main img").length)).toBe(0);

  const refused = await window.evaluate(async (html) => {
    const directives = [];
    addEventListener("securitypolicyviolation", (event) =>
      directives.push(event.effectiveDirective),
    );
    await fetch("data:text/plain,hello").catch(() => {});
    document.body.insertAdjacentHTML("beforeend", html);
    await new Promise((failed) =>
      document.body.lastChild.addEventListener("error", () => setTimeout(failed)),
    );
    const dialog = await __TAURI_INTERNALS__
      .invoke("plugin:dialog|open", { options: {} })
      .catch(String);
    return { directives, dialog, title: document.title };
  }, html);
  expect(refused.title).toBe("Ballast");
  expect(refused.directives).toContain("connect-src");
  expect(refused.dialog).toContain("not allowed");
});
