import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { loadHandlers } from "../support/contract.ts";
import { generatePlan } from "../support/plans.ts";
import { scratch } from "../support/scratch.ts";
import { droppedHooks, savedAs, theirHooks } from "../support/settings.ts";
import { readTree } from "../support/tree.ts";

const HOOKS = ".agents/hooks.json";
const SETTINGS = ".claude/settings.json";
const BOTH = ["init", "--host", "antigravity", "--host", "claude"];

const theirSettings = {
  permissions: { allow: ["Bash(echo café)"] },
  hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] },
};

const paths = ({ changes }) => changes.map((change) => change.path);

describe("init", () => {
  test("wires every event as the host demands, and installs the program", () => {
    const env = scratch({ "prd.json": generatePlan(3) });
    expect(env.json(["init"])).toMatchObject({
      hosts: ["antigravity"],
      plan: "prd.json",
      tasks: 3,
    });
    expect(loadHandlers("antigravity", env).map(({ event }) => event)).toEqual([
      "sessionstart",
      "preinvocation",
      "pretooluse",
      "posttooluse",
      "stop",
    ]);
    expect(env.read(HOOKS)).not.toContain("my home");
    expect(env.exists(".claude")).toBe(false);
    expect(env.run(path.join(env.home, ".local/bin/ballast"), ["--version"]).stdout).toMatch(
      /^ballast \d/,
    );
  });

  test("a preview writes nothing, and names what is then written", () => {
    const env = scratch({ [HOOKS]: theirHooks });
    const before = readTree(env.root);
    const preview = env.json([...BOTH, "--dry-run"]);
    expect(env.ballast([...BOTH, "--dry-run"]).stdout).toContain('+  "ballast": {');
    expect(readTree(env.root)).toEqual(before);
    expect(env.json(BOTH).changes).toEqual(preview.changes);
  });

  test("a second run changes nothing", () => {
    const env = scratch({ "prd.json": generatePlan(3), [SETTINGS]: theirSettings });
    env.json(BOTH);
    const before = readTree(env.project);
    expect(env.json(["init"])).toMatchObject({ hosts: ["antigravity", "claude"], changes: [] });
    expect(readTree(env.project)).toEqual(before);
  });

  test.each([
    ["a trailing comma", HOOKS, '{\n  "lint": {},\n}', /line \d/],
    ["a comment", HOOKS, "// mine\n{}", /line 1/],
    ["a file that was cut short", SETTINGS, '{"hooks": {', /ends too early/],
    ["a file that the host drops", HOOKS, droppedHooks, /drops all/],
    ["a broken config", ".p0g/config.json", '{"max_attempts": "many"}', /config\.json/],
  ])("refuses %s and writes nothing", (_, file, content, cause) => {
    const env = scratch({ [file]: content });
    const before = readTree(env.root);
    expect(env.ballast(BOTH)).toMatchObject({ code: 2, stderr: expect.stringMatching(cause) });
    expect(readTree(env.root)).toEqual(before);
  });

  test("refuses the home folder, what holds it, a filesystem root and an agent", () => {
    const env = scratch();
    const before = readTree(env.root);
    const refusals = [
      env.ballast(["init"], { cwd: env.home }),
      env.ballast(["-C", env.root, "init"]),
      env.ballast(["-C", path.parse(env.root).root, "init", "--dry-run"]),
      env.ballast(["init"], { agent: true }),
    ];
    const causes = ["the home folder", "above the home", "a filesystem root", "Only the lead"];
    expect(refusals).toMatchObject(
      causes.map((cause) => ({ code: 1, stderr: expect.stringContaining(cause) })),
    );
    expect(readTree(env.root)).toEqual(before);
  });

  test("proposes the manifest's check, and sets it only when told to", () => {
    const env = scratch({ "package.json": { scripts: { test: "vitest" } } });
    expect(env.json(["init"])).toMatchObject({ check: null, proposals: [{ command: "npm test" }] });
    expect(env.json(["init", "--yes"]).check).toBe("npm test");
    expect(env.json(["init", "--check", "make test"]).check).toBe("make test");
    expect(env.ballast(["init", "--check", "make 'test"]).code).toBe(2);
    expect(env.readJson(".p0g/config.json").check).toBe("make test");
  });

  test("--fix-hooks makes a dropped file load, and keeps a copy of it", () => {
    const written = `// Our gate\n${JSON.stringify(droppedHooks)}`;
    const env = scratch({ [HOOKS]: written, ".agents/hooks/gate.sh": "" });
    expect(env.ballast(["init"]).stderr).toContain("--fix-hooks");
    const copy = paths(env.json(["init", "--fix-hooks"])).find((name) => name.endsWith(".bak"));
    expect(env.read(copy)).toBe(written);
    expect(loadHandlers("antigravity", env)[0]).toMatchObject({
      event: "pretooluse",
      matcher: "run_command",
      command: "cd .. && sh .agents/hooks/gate.sh",
      timeout: 10,
    });
  });

  test("--fix-hooks does not switch on a hook that would block every command", () => {
    const env = scratch({ [HOOKS]: droppedHooks });
    expect(env.ballast(["init", "--fix-hooks"]).code).toBe(2);
    expect(env.readJson(HOOKS)).toEqual(droppedHooks);
  });

  test.skipIf(process.platform === "win32")(
    "writes through a linked settings file, and keeps its mode",
    () => {
      const env = scratch({ "../dotfiles/hooks.json": theirHooks, ".agents/notes": "" });
      const real = env.path("../dotfiles/hooks.json");
      fs.chmodSync(real, 0o640);
      fs.symlinkSync(real, env.path(HOOKS));
      env.json(["init"]);
      expect(fs.readlinkSync(env.path(HOOKS))).toBe(real);
      expect(Object.keys(env.readJson(real))).toEqual(["lint", "ballast"]);
      expect(fs.statSync(real).mode & 0o777).toBe(0o640);
    },
  );
});

describe("uninstall", () => {
  test.each(Object.entries(savedAs))("gives back files saved with %s", (_, save) => {
    const env = scratch({
      "prd.json": generatePlan(3),
      "AGENTS.md": "# Ours\n",
      [HOOKS]: save(theirHooks),
      [SETTINGS]: save(theirSettings),
    });
    const before = readTree(env.project);
    env.json(BOTH);
    expect(env.readJson(HOOKS)).toMatchObject(theirHooks);
    expect(env.readJson(SETTINGS).permissions).toEqual(theirSettings.permissions);
    expect(loadHandlers("claude", env).filter(({ event }) => event === "stop")).toHaveLength(2);
    env.json(["uninstall"]);
    expect(readTree(env.project)).toEqual(before);
  });

  test("can be previewed, repeated and followed by init", () => {
    const env = scratch({ "prd.json": generatePlan(3) });
    const bare = readTree(env.project);
    expect(env.json(["uninstall"]).changes).toEqual([]);
    for (let round = 0; round < 2; round++) {
      env.json(BOTH);
      expect(env.json(["status"]).initialized).toBe(true);
      const wired = readTree(env.project);
      const preview = env.json(["uninstall", "--dry-run"]);
      expect(env.ballast(["uninstall"], { agent: true }).code).toBe(1);
      expect(readTree(env.project)).toEqual(wired);
      expect(env.json(["uninstall"]).changes).toEqual(preview.changes);
      expect(env.json(["uninstall"]).changes).toEqual([]);
      expect(env.json(["status"])).toMatchObject({ initialized: false, warnings: [] });
      expect(readTree(env.project)).toEqual(bare);
    }
  });

  test("keeps the hooks, settings and edits that were made since init", () => {
    const env = scratch({ "main.c": "" });
    const skill = ".agents/skills/goal/SKILL.md";
    env.json(["init"]);
    env.json(["config", "max_attempts", "5"]);
    env.write({
      [HOOKS]: { ...env.readJson(HOOKS), ...theirHooks },
      [skill]: `${env.read(skill)}Ours.\n`,
    });
    env.json(["uninstall"]);
    const files = Object.entries(readTree(env.project)).filter(([, content]) => content !== null);
    expect(files.map(([name]) => name)).toEqual([HOOKS, skill, ".p0g/config.json", "main.c"]);
    expect(env.readJson(HOOKS)).toEqual(theirHooks);
    expect(env.readJson(".p0g/config.json")).toEqual({ max_attempts: 5 });
  });

  test("works in a clone, on a machine that never ran init", () => {
    const env = scratch({ [HOOKS]: theirHooks, "main.c": "" });
    const before = readTree(env.project);
    env.json(["init"]);
    for (const gone of [env.store, ".p0g/state.json", ".p0g/plan.lock", ".p0g/tree.cache"])
      env.remove(gone);
    env.json(["uninstall"]);
    expect(readTree(env.project)).toEqual(before);
  });

  test("refuses a hooks file that does not parse", () => {
    const env = scratch();
    env.json(["init"]);
    env.write({ [HOOKS]: `${env.read(HOOKS)}}` });
    const before = readTree(env.project);
    expect(env.ballast(["uninstall"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(HOOKS),
    });
    expect(readTree(env.project)).toEqual(before);
  });
});
