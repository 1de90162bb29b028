import { expect, test } from "vitest";
import { ruinStore } from "../support/hooked.ts";
import { openWindow, scratch } from "../support/scratch.ts";
import { droppedHooks, theirHooks } from "../support/settings.ts";
import { readTree } from "../support/tree.ts";
import { Key } from "../support/window.ts";

const HOOKS = ".agents/hooks.json";

async function openSetup(env) {
  const window = await openWindow(env);
  await window.show("Setup");
  return window;
}

test("a project is set up after a preview, and left as it was on removal", async () => {
  const env = scratch({
    "prd.json": { userStories: [{ id: "US-1", title: "Log in", passes: false }] },
    "package.json": { scripts: { test: "vitest" } },
    [HOOKS]: theirHooks,
  });
  const before = readTree(env.project);
  const window = await openSetup(env);
  await window.sees(".agents/skills/p0g-loop/SKILL.md");
  await window.click("Claude Code");
  await window.sees(".claude/settings.json");
  await window.click("Use npm test");
  expect(readTree(env.project)).toEqual(before);

  await window.click("Set up Ballast", "main");
  await window.sees("Wired for Antigravity and Claude Code.");
  expect(Object.keys(env.readJson(HOOKS))).toEqual(["lint", "ballast"]);
  expect(env.json(["config", "check"])).toBe("npm test");

  await window.click("Remove Ballast…");
  await window.sees(".p0g/config.json", ".modal");
  await window.click("Remove Ballast");
  await window.sees("Set up Ballast in this project");
  expect(readTree(env.project)).toEqual(before);
});

test("what doctor finds is mended by its button", async () => {
  const env = scratch({
    [HOOKS]: droppedHooks,
    ".agents/hooks/gate.sh": "",
    ".agent/workflows/deploy.md": "Deploy.\n",
  });
  const window = await openSetup(env);
  await window.sees("Antigravity drops all of");
  await window.click("Repair…");
  await window.sees("cd .. && sh .agents/hooks/gate.sh", ".modal");
  await window.click("Repair");
  await window.sees("Wired for Antigravity.");

  await window.click("Convert…");
  await window.click("Convert", ".modal");
  await window.sees("No retired workflow");
  expect(env.read(".agents/skills/deploy/SKILL.md")).toContain("Deploy.");

  env.remove(HOOKS);
  await window.sees("Antigravity is not protected");
  await window.click("Mend…");
  await window.click("Update", ".modal");
  await window.seesNo("Antigravity is not protected");
  expect(Object.keys(env.readJson(HOOKS))).toEqual(["ballast"]);

  ruinStore(env, "objects.db");
  await window.click("Check again");
  await window.click("Repair store…");
  await window.click("Repair", ".modal");
  await window.sees("The newest backup is of");
});

test("MCP servers are synced and the plugin is built", async () => {
  const GLOBAL = "../.gemini/config/mcp_config.json";
  const servers = { mcpServers: { "<b>db</b>": { command: "new" } } };
  const env = scratch({
    ".agents/mcp_config.json": servers,
    [GLOBAL]: { mcpServers: { "<b>db</b>": { command: "old" } } },
  });
  env.json(["init"]);
  const window = await openSetup(env);
  await window.click("Sync servers…");
  await window.sees("<b>db</b>", ".modal");
  await window.click("Replace servers of the same name");
  await window.sees("Will be replaced");
  await window.click("Sync");
  await window.sees("The servers are synced.");
  expect(env.readJson(GLOBAL)).toEqual(servers);

  await window.click("Build plugin…");
  await window.fill("Folder", "../bundle");
  await window.click("Build");
  await window.sees("agy plugin install");
  expect(env.readJson("../bundle/plugin.json").name).toBe("ballast");
});

test("settings are saved as they are changed, and a wrong one is refused in place", async () => {
  const env = scratch({ "README.md": "" });
  env.json(["init"]);
  const saved = () => env.readJson(".p0g/config.json");
  const window = await openSetup(env);
  await window.click("Settings");
  await window.fill("Attempts for a task", `5${Key.ENTER}`);
  await window.click("Verification gate");
  await window.fill("Files to leave out", `videos/${Key.ENTER}*.iso${Key.TAB}`);
  const wanted = {
    hosts: ["antigravity"],
    max_attempts: 5,
    hooks: { verification_gate: false },
    backup: { exclude: ["videos/", "*.iso"] },
  };
  await expect.poll(saved).toEqual(wanted);

  await window.fill("Attempts for a task", `0${Key.ENTER}`);
  await window.sees("must be at least 1");
  expect(saved()).toEqual(wanted);

  await window.click("Add rule");
  await window.fill("Command", `fly deploy${Key.ENTER}`);
  await window.sees("fly deploy", "main");
  expect(env.json(["guard", "--command", "fly deploy"], { code: 1 }).verdict).toBe("ask");

  env.json(["config", "check", "make test"]);
  const check = await window.control("Project-wide check");
  await expect.poll(() => check.getAttribute("value")).toBe("make test");
});
