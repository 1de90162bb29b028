import { createHash } from "node:crypto";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { loadHandlers } from "../support/contract.ts";
import { scratch } from "../support/scratch.ts";
import { savedAs } from "../support/settings.ts";
import { readTree } from "../support/tree.ts";

describe("mcp sync", () => {
  const OWN = ".agents/mcp_config.json";
  const GLOBAL = "../.gemini/config/mcp_config.json";
  const docs = {
    serverUrl: "https://docs.invalid/mcp",
    headers: { Authorization: "Bearer s3cret" },
  };
  const servers = { mcpServers: { docs, db: { command: "db", env: { NAME: "café s3cret" } } } };
  const theirs =
    '{\n  // Mine\n  "mcpServers": {\n    "db": { "command": "old" } /* keep */\n  }\n}\n';
  const apply = ["mcp", "sync", "--apply"];

  test("writes nothing without --apply, and prints no secret", () => {
    const env = scratch({ [OWN]: servers, [GLOBAL]: theirs });
    const before = readTree(env.root);
    for (const flags of [
      [],
      ["--check"],
      ["--print"],
      ["--print", "--force"],
      ["--force", "--json"],
    ]) {
      const { code, stdout, stderr } = env.ballast(["mcp", "sync", ...flags]);
      expect([code, stdout.includes("docs"), `${stdout}${stderr}`.includes("s3cret")]).toEqual([
        0,
        true,
        false,
      ]);
    }
    expect(env.ballast(apply, { agent: true }).code).toBe(1);
    expect(readTree(env.root)).toEqual(before);
  });

  test("backs up first, and keeps comments, the mode and a namesake unless forced", () => {
    const env = scratch({ [OWN]: servers, [GLOBAL]: theirs });
    fs.chmodSync(env.path(GLOBAL), 0o640);
    const { mode } = fs.statSync(env.path(GLOBAL));
    const { backup } = env.json(apply);
    expect(backup).toMatch(/mcp_config\.json\.\d{8}T\d{6}Z\.bak$/);
    expect(env.read(backup)).toBe(theirs);
    expect(env.read(GLOBAL)).toMatch(/\/\/ Mine.*"old".*keep.*Bearer s3cret/s);
    expect(env.json(apply)).toMatchObject({ written: false, backup: null });
    expect(env.json([...apply, "--force"]).backup).not.toBe(backup);
    expect(env.read(GLOBAL)).toMatch(/\/\/ Mine.*café s3cret/s);
    expect(fs.statSync(env.path(GLOBAL)).mode).toBe(mode);
  });

  test.each(Object.entries(savedAs))("reads a file saved with %s", (_, save) => {
    const env = scratch({ [OWN]: save(servers) });
    env.json(apply);
    expect(env.readJson(GLOBAL)).toEqual(servers);
  });

  test.each([
    [
      "a placeholder",
      { [OWN]: { mcpServers: { docs, a: { command: "a", args: ["--key", "YOUR_API_KEY"] } } } },
      1,
      "placeholder",
    ],
    [
      "a server that cannot start",
      { [OWN]: { mcpServers: { a: { args: [] } } } },
      1,
      "neither command",
    ],
    ["a broken global file", { [OWN]: servers, [GLOBAL]: "{" }, 2, "Nothing was changed"],
    ["a project with no servers", {}, 2, "has no .agents/mcp_config.json"],
  ])("%s blocks it", (_, files, code, cause) => {
    const env = scratch(files);
    const before = readTree(env.root);
    expect(env.ballast([...apply, "--force"])).toMatchObject({
      code,
      stderr: expect.stringContaining(cause),
    });
    expect(readTree(env.root)).toEqual(before);
  });
});

describe("plugin build", () => {
  test("two machines build the same bytes, which the inventory lists", () => {
    const [one, other] = [scratch(), scratch({ ".agents/skills/ours/SKILL.md": "s3cret" })];
    one.json(["plugin", "build", "--out", "out"]);
    other.json(["plugin", "build", "--out", "deep/er"], {
      env: { API_KEY: "s3cret", TZ: "Asia/Tokyo" },
    });
    const bundle = readTree(one.path("out"));
    expect(readTree(other.path("deep/er"))).toEqual(bundle);
    const files = Object.entries(bundle).filter(
      ([name, content]) => content !== null && name !== "PLUGIN_CONTENTS.json",
    );
    const digests = files.map(([name, content]) => [
      name,
      createHash("sha256").update(content, "latin1").digest("hex"),
    ]);
    const listed = one
      .readJson("out/PLUGIN_CONTENTS.json")
      .files.map(({ path, sha256 }) => [path, sha256]);
    expect(Object.fromEntries(listed)).toEqual(Object.fromEntries(digests));
    expect(Object.keys(bundle)).toEqual(
      expect.arrayContaining([
        "plugin.json",
        "hooks.json",
        "skills/p0g-loop/SKILL.md",
        "agents/executor.md",
        "rules/ballast.md",
      ]),
    );
  });

  test("the host loads it, and doctor finds no fault in it", () => {
    const env = scratch();
    env.json(["plugin", "build", "--out", "../.gemini/config/plugins/ballast"]);
    expect(loadHandlers("antigravity", env)).toHaveLength(5);
    const { checks } = env.json(["doctor"], { code: 1 });
    const about = checks.filter(({ name }) =>
      ["hooks-files", "plugins", "skills", "agents", "rules"].includes(name),
    );
    expect(about.map(({ status }) => status)).toEqual(["ok", "ok", "ok", "ok"]);
  });

  test("replaces an earlier bundle, and refuses a folder with other files", () => {
    const env = scratch({ "src/main.c": "" });
    env.json(["plugin", "build", "--out", "out"]);
    const bundle = readTree(env.path("out"));
    env.json(["plugin", "build", "--out", "out", "--system", "windows"]);
    expect(env.read("out/hooks.json")).toContain("ballast-hook.cmd");
    env.json(["plugin", "build", "--out", "out"]);
    expect(readTree(env.path("out"))).toEqual(bundle);
    expect(env.ballast(["plugin", "build", "--out", "src"]).code).toBe(2);
    expect(readTree(env.path("src"))).toEqual({ "main.c": "" });
  });
});

describe("convert", () => {
  const COMMAND = ".claude/commands/qa/audit.md";
  const TWIN = ".agents/skills/audit/SKILL.md";
  const sources = {
    [COMMAND]: "\ufeff---\r\ndescription: Use when: in doubt\r\n---\r\nAudit $ARGUMENTS.\r\n",
    ".claude/agents/seo.md":
      "---\nname: seo\ndescription: Ranks\ntools: Read, Grep\nmodel: haiku\n---\nRank.\n",
    ".agents/playbooks/release.md": "---\rdescription: Cut a release\r---\rTag it.\r",
    ".agent/workflows/deploy.md":
      "---\ndescription: Ship it\n---\nRun @./.claude/commands/qa/audit.md, not x/.claude/commands/qa/audit.md.\n",
  };
  const inStep = (env) => env.ballast(["convert", "--check"]).code === 0;

  test("gives skills and personas that load, and leaves the sources alone", () => {
    const env = scratch(sources);
    env.json(["init", "--host", "antigravity", "--host", "claude"]);
    expect(inStep(env)).toBe(false);
    expect(env.json(["convert"]).changes.map(({ path }) => path)).toEqual([
      ".agents/agents/seo.md",
      TWIN,
      ".agents/skills/deploy/SKILL.md",
      ".agents/skills/release/SKILL.md",
    ]);
    expect(env.read(TWIN)).toContain('description: "Use when: in doubt"');
    expect(env.read(".agents/skills/release/SKILL.md")).toContain('description: "Cut a release"');
    expect(env.read(".agents/skills/deploy/SKILL.md")).toContain(
      `Run @./${TWIN}, not x/${COMMAND}.`,
    );
    const about = JSON.parse(env.ballast(["doctor", "--json"]).stdout).checks.filter(({ name }) =>
      ["skills", "agents", "workflows"].includes(name),
    );
    expect(about.map(({ status }) => status)).toEqual(["ok", "ok", "ok"]);
    for (const [name, text] of Object.entries(sources)) expect(env.read(name)).toBe(text);
    expect(env.json(["convert"])).toMatchObject({ changes: [], in_step: true });
  });

  test.each([
    ["a source is edited", (env) => env.write({ [COMMAND]: "Audit more.\n" })],
    ["a source is added", (env) => env.write({ ".claude/commands/new.md": "New.\n" })],
    ["a source is deleted", (env) => env.remove(COMMAND)],
    ["a twin is deleted", (env) => env.remove(TWIN)],
  ])("--check fails when %s, until the next run", (_, drift) => {
    const env = scratch(sources);
    env.json(["convert"]);
    drift(env);
    const before = readTree(env.project);
    expect(inStep(env)).toBe(false);
    expect(readTree(env.project)).toEqual(before);
    env.json(["convert"]);
    expect(inStep(env)).toBe(true);
  });

  test("an edited twin is overwritten only when forced and confirmed", () => {
    const env = scratch(sources);
    env.json(["convert"]);
    env.write({ [TWIN]: env.read(TWIN).replace("Audit", "Inspect") });
    for (const flags of [["--check"], [], ["--force"]])
      expect(env.ballast(["convert", ...flags]).code).toBe(1);
    expect(env.read(TWIN)).toContain("Inspect");
    env.json(["convert", "--force", "--yes"]);
    expect(inStep(env)).toBe(true);
  });
});
