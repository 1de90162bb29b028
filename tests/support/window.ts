// The real app in a real window, on a display and a session bus of its own, driven by WebDriver.

import fs from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Builder, Key } from "selenium-webdriver";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { Desktop } from "./desktop.ts";
import { appBinary } from "./environment.ts";
import { eventually } from "./eventually.ts";

export { eventually, Key };

/** Runs in the page. A control is found by its label or text: an exact match, else the shortest that holds it. */
function findControl(name, scope) {
  const root = document.querySelector(scope ?? ".menu, .modal") ?? (scope ? null : document);
  const controls =
    "button, input, textarea, select, summary, a, [role=menuitem], [role=option], [role=button]";
  const nameOf = (element) =>
    (
      element.getAttribute("aria-label") ??
      element.labels?.[0]?.innerText ??
      element.innerText
    ).trim();
  return [...(root?.querySelectorAll(controls) ?? [])]
    .filter(
      (element) =>
        element.getClientRects().length > 0 && !element.disabled && nameOf(element).includes(name),
    )
    .sort((a, b) => nameOf(a).length - nameOf(b).length)[0];
}

export class Window {
  /** Opens the app in `environment`, on its project unless `args` says otherwise. */
  static async open(
    environment,
    { args = [environment.project], binary = appBinary, env = {} } = {},
  ) {
    const window = new Window();
    window.desktop = await Desktop.start({
      ...environment.variables,
      // Tests clear Ballast's variables; this one only says where a debug build loads the UI from.
      BALLAST_UI: process.env.BALLAST_UI,
      TAURI_WEBVIEW_AUTOMATION: "true",
      ...env,
    });
    try {
      await window.#start(binary, args);
    } catch (error) {
      await window.close();
      throw error;
    }
    return window;
  }

  async #start(binary, args) {
    const port = await findFreePort("127.0.0.1");
    await this.desktop.launch("WebKitWebDriver", [`--port=${port}`]);
    const address = `http://127.0.0.1:${port}`;
    await eventually(
      () => fetch(`${address}/status`),
      async () => "WebKitWebDriver",
    );
    this.driver = await new Builder()
      .usingServer(address)
      .withCapabilities({ browserName: "wry", "webkitgtk:browserOptions": { binary, args } })
      .build();
    // Until then a script may run in the blank page that comes first, and keys reach nothing.
    await this.find("main");
  }

  /** Runs a function in the page and gives its result. */
  evaluate(script, ...args) {
    return this.driver.executeScript(
      `const __name = (f) => f; return (${script})(...arguments)`,
      ...args,
    );
  }

  /** The visible text of the first element that matches a CSS selector. */
  text(selector = "body") {
    return this.evaluate((selector) => document.querySelector(selector)?.innerText ?? "", selector);
  }

  #until(attempt, wanted) {
    return eventually(attempt, async () => `${wanted}. The window shows:\n${await this.text()}`);
  }

  /** Waits until `words` show, anywhere or within a CSS selector. */
  sees(words, scope = "body") {
    return this.#until(
      async () => (await this.text(scope)).includes(words),
      `"${words}" in ${scope}`,
    );
  }

  seesNo(words, scope = "body") {
    return this.#until(
      async () => !(await this.text(scope)).includes(words),
      `"${words}" to leave ${scope}`,
    );
  }

  /** Waits for the element that matches a CSS selector. */
  find(selector) {
    return this.#until(() => this.driver.findElement({ css: selector }), selector);
  }

  /** Waits for an enabled control by its label or text, within `scope` or else the open dialog or menu. */
  control(name, scope) {
    return this.#until(() => this.evaluate(findControl, name, scope), `the control "${name}"`);
  }

  click(name, scope) {
    return this.#until(async () => {
      await (await this.evaluate(findControl, name, scope)).click();
      return true;
    }, `a click on "${name}"`);
  }

  /** Replaces the text of the field with that label. */
  async fill(name, text, scope) {
    const field = await this.control(name, scope);
    await this.evaluate((element) => {
      element.focus();
      element.select();
    }, field);
    await this.type(text || Key.BACK_SPACE);
  }

  /** Picks an option of the drop-down list with that label. */
  choose(name, label, scope) {
    const pick = (list, label) => {
      list.value = [...list.options].find((option) => option.label === label).value;
      return list.dispatchEvent(new Event("change", { bubbles: true }));
    };
    return this.#until(
      async () => this.evaluate(pick, await this.control(name, scope), label),
      `"${label}" in "${name}"`,
    );
  }

  /** Types wherever the focus is. */
  type(...keys) {
    return this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  }

  /** Presses keys together: `press(Key.CONTROL, "k")`. */
  press(...keys) {
    const actions = this.driver.actions();
    for (const key of keys) actions.keyDown(key);
    for (const key of keys.toReversed()) actions.keyUp(key);
    return actions.perform();
  }

  /** Drags from the middle of one element to the middle of another. */
  drag(from, to) {
    const pointer = this.driver.actions().move({ origin: from, duration: 0 }).press();
    pointer
      .move({ origin: from, x: 12, y: 4, duration: 50 })
      .move({ origin: to, x: 2, duration: 100 });
    return pointer.move({ origin: to, duration: 50 }).pause(100).release().perform();
  }

  /** Goes to a view by its name in the sidebar. */
  async show(view) {
    await this.click(view, "nav");
    await this.sees(view, "main h1");
  }

  async resize(width, height) {
    await this.driver.manage().window().setRect({ width, height });
    await this.#until(
      () => this.evaluate((width) => innerWidth === width, width),
      `a width of ${width}`,
    );
  }

  /** `light` or `dark`. */
  theme(theme) {
    return this.evaluate(
      (theme) => document.documentElement.setAttribute("data-theme", theme),
      theme,
    );
  }

  async screenshot(file) {
    // It shows the last frame that reached the display, which is behind the page.
    await this.evaluate(
      () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
    );
    await sleep(300);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, await this.driver.takeScreenshot(), "base64");
  }

  async close() {
    await this.driver?.quit().catch(() => {});
    await this.desktop.close();
  }
}
