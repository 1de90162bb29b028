import { expect, test } from "vitest";
import { ruinStore } from "../support/hooked.ts";
import { generatePlan } from "../support/plans.ts";
import { scratch } from "../support/scratch.ts";
import { droppedHooks, savedAs, theirHooks } from "../support/settings.ts";
import { readTree } from "../support/tree.ts";

const HOOKS = ".agents/hooks.json";
const GLOBAL = "../.gemini/config";
const GLOBAL_HOOKS = `${GLOBAL}/hooks.json`;
const SKILL = ".agents/skills/mine/SKILL.md";
const RULE = ".agents/rules/mine.md";
const PERSONA = ".agents/agents/mine.md";
const PROGRAM = `../.local/bin/ballast${process.platform === "win32" ? ".exe" : ""}`;

function wired(...options) {
  const env = scratch({ "prd.json": generatePlan(3) });
  env.json(["init", ...options]);
  return env;
}

/** What is not in order, apart from the warning that every new project has. */
function problems(env, options = {}) {
  const { code, stdout } = env.ballast(["doctor", "--json"], options);
  const { checks } = JSON.parse(stdout);
  const found = checks.filter(({ status }) => status !== "ok");
  for (const { fix } of found) expect(fix).toMatch(/\w/);
  expect(code).toBe(found.some(({ status }) => status === "fail") ? 1 : 0);
  return found.filter(({ message }) => !message.includes("No hook event has arrived"));
}

const finding = (name, status, words) =>
  expect.objectContaining({ name, status, message: expect.stringContaining(words) });
const onStop = (handler) => ({ mine: { Stop: [handler] } });
const matching = (matcher) => ({
  mine: { PreToolUse: [{ matcher, hooks: [{ command: "true" }] }] },
});
const front = (fields, body = "Text\n") => `---\n${fields}\n---\n${body}`;

test("a new project is healthy, and looking changes nothing", () => {
  const env = wired("--host", "antigravity", "--host", "claude");
  // Reading a database touches its shared memory, and may leave an empty log.
  const files = () =>
    Object.entries(readTree(env.home)).filter(([name, bytes]) => bytes && !name.endsWith("-shm"));
  const before = files();
  expect(problems(env)).toEqual([]);
  expect(env.json(["doctor", "--strict"], { code: 1 }).checks).toContainEqual(
    finding("last-event", "warn", "No hook event"),
  );
  expect(files()).toEqual(before);
});

test("before init it judges other people's files, and creates nothing", () => {
  const env = scratch({ [HOOKS]: droppedHooks, ".agents/hooks/gate.sh": "" });
  const before = readTree(env.root);
  const found = problems(env);
  expect(found).toContainEqual(finding("setup", "fail", "not set up"));
  expect(found).toContainEqual(finding("hooks-files", "fail", `Antigravity drops all of ${HOOKS}`));
  expect(found.filter(({ mend }) => mend === "fix_hooks")).toHaveLength(1);
  expect(readTree(env.root)).toEqual(before);
});

test.each([
  ["a comment", "// mine\n{}"],
  ["a trailing comma", '{"mine": {},}'],
  ["nothing", ""],
  ["a list", []],
  ["a top-level version", { version: 1, ...theirHooks }],
  ["top-level events", droppedHooks],
  ["a quoted enabled", { mine: { enabled: "true" } }],
  ["a fractional timeout", onStop({ command: "true", timeout: 1.5 })],
  ["a quoted timeout", onStop({ command: "true", timeout: "5" })],
  ["an unknown type", onStop({ type: "prompt", command: "true" })],
  ["a group on a flat event", onStop({ hooks: [{ command: "true" }] })],
  ["UTF-16", savedAs["UTF-16"](theirHooks)],
])("a hooks file with %s is dropped", (_, content) => {
  const env = scratch({ [GLOBAL_HOOKS]: content });
  expect(problems(env)).toContainEqual(finding("hooks-files", "fail", "drops all"));
});

test.each([
  ["hooks-files", "byte-order mark", { [GLOBAL_HOOKS]: savedAs["a byte-order mark"](theirHooks) }],
  ["hooks-files", "never runs", { "_agents/hooks.json": { mine: { SessionEnd: [] } } }],
  ["hooks-files", "never matches", { [GLOBAL_HOOKS]: matching("*_file") }],
  ["hooks-files", "calls that tool write_file", { [GLOBAL_HOOKS]: matching("write_to_file") }],
  ["hooks-files", "Claude Code's layout", { [GLOBAL_HOOKS]: { hooks: {} } }],
  ["hooks-files", "does nothing", { [GLOBAL_HOOKS]: onStop({ command: "true", env: {} }) }],
  ["hooks-files", "is not there", { [GLOBAL_HOOKS]: onStop({ command: "sh bin/gone.sh" }) }],
  ["hooks-files", "does not load the hooks", { "../.gemini/settings.json": { hooks: {} } }],
  [
    "hooks-twice",
    "lint is installed twice",
    { [GLOBAL_HOOKS]: theirHooks, ".agent/hooks.json": theirHooks },
  ],
  ["plugins", "kebab-case", { ".agents/plugins/mine/plugin.json": { name: "My Plugin" } }],
  [
    "plugins",
    "second plugin named",
    {
      ".agents/plugins/a/plugin.json": { name: "a" },
      [`${GLOBAL}/plugins/b/plugin.json`]: { name: "a" },
    },
  ],
  [
    "trust",
    "does not trust",
    { "../.gemini/antigravity-cli/settings.json": { trustedWorkspaces: [] } },
  ],
  ["skills", "no description", { [SKILL]: "# Mine\n" }],
  ["skills", "not YAML", { [SKILL]: front("description: Use when: it breaks") }],
  ["skills", "not where", { ".agents/skills/qa/mine/SKILL.md": front("description: Mine") }],
  ["skills", "24,000", { [SKILL]: front("description: Mine", "x".repeat(24_000)) }],
  ["skills", "$ARGUMENTS", { [SKILL]: front("description: Mine", "Do $ARGUMENTS") }],
  ["rules", "no valid trigger", { [RULE]: "Be brief.\n" }],
  ["rules", "needs `globs`", { [RULE]: front("trigger: glob") }],
  ["rules", "12,000", { [RULE]: front("trigger: manual", "x".repeat(12_000)) }],
  ["agents", "no name", { [PERSONA]: front("description: Mine") }],
  ["agents", "a model", { [PERSONA]: front("name: mine\ndescription: Mine\nmodel: sonnet") }],
  ["workflows", "retired", { ".agent/workflows/deploy.md": "Deploy.\n" }],
  ["placeholders", "{{PROJECT_NAME}}", { "GEMINI.md": "# {{PROJECT_NAME}}\n" }],
  [
    "mcp",
    "placeholder in env.KEY",
    {
      ".agents/mcp_config.json": {
        mcpServers: { a: { command: "a", env: { KEY: "YOUR_API_KEY" } } },
      },
    },
  ],
  ["config", "max_atempts", { ".p0g/config.json": { hosts: ["antigravity"], max_atempts: 2 } }],
  [
    "plan",
    "lint error",
    { "prd.json": { tasks: [{ id: 1, description: "A", dependencies: [2] }] } },
  ],
])("%s warns: %s", (name, words, files) => {
  const env = wired();
  env.write(files);
  expect(problems(env)).toEqual([finding(name, "warn", words)]);
});

test.each([
  [
    "mcp",
    "httpUrl",
    { [`${GLOBAL}/mcp_config.json`]: { mcpServers: { a: { httpUrl: "https://a.invalid" } } } },
  ],
  ["config", "line 1", { ".p0g/config.json": "{,}" }],
  ["plan", "line 2", { "prd.json": '{"tasks": [\n}' }],
])("%s fails: %s", (name, words, files) => {
  const env = wired();
  env.write(files);
  expect(problems(env)).toEqual([finding(name, "fail", words)]);
});

test("files saved on Windows, and a trusted folder, are in order", () => {
  const env = wired();
  const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  env.write({
    [SKILL]: windows(front("description: Mine")),
    [RULE]: windows(front("trigger: always_on")),
    [HOOKS]: env.read(HOOKS).replaceAll("\n", "\r\n"),
    "AGENTS.md": windows(env.read("AGENTS.md")),
    "../.gemini/antigravity-cli/settings.json": { trustedWorkspaces: [env.project] },
  });
  expect(problems(env)).toEqual([]);
});

test.each([
  ["wiring", "are gone", (env) => env.remove(HOOKS)],
  ["wiring", "were edited", (env) => env.write({ [HOOKS]: env.read(HOOKS).replace('"*"', '"x"') })],
  [
    "wiring",
    "turns Ballast off",
    (env) => env.write({ [HOOKS]: env.read(HOOKS).replace('"Stop"', '"enabled": false, "Stop"') }),
  ],
  ["assets", "skills/goal", (env) => env.remove(".agents/skills/goal")],
  ["binary", "is missing", (env) => env.remove(PROGRAM)],
  ["setup", "no store", (env) => env.remove(env.store)],
])("init mends %s: %s", (name, words, harm) => {
  const env = wired();
  harm(env);
  expect(problems(env)).toContainEqual(
    expect.objectContaining({ name, message: expect.stringContaining(words), mend: "init" }),
  );
  env.json(["init"]);
  expect(problems(env)).toEqual([]);
});

test("status says when the wiring is lost", () => {
  const env = wired();
  env.remove(".agents");
  expect(env.json(["status"]).warnings).toEqual([expect.stringContaining("not protected")]);
});

test("a program that the agent would not find is a warning", () => {
  const env = wired();
  expect(problems(env, { env: { PATH: env.root } })).toEqual([
    finding("path", "warn", "not on the PATH"),
  ]);
});

test.each([
  ["store", "state.db"],
  ["backups", "objects.db"],
])("repair mends %s", (name, file) => {
  const env = wired();
  ruinStore(env, file);
  expect(problems(env)).toEqual([
    expect.objectContaining({ name, status: "fail", mend: "repair" }),
  ]);
  env.json(["repair"]);
  expect(problems(env)).toEqual([]);
});

test.skipIf(process.platform === "win32")(
  "a program that answers no event fails the test event",
  () => {
    const env = wired();
    const version = env.ballast(["--version"]).stdout.trim();
    env.write({ [PROGRAM]: `#!/bin/sh\n[ "$1" != --version ] || echo ${version}\n` });
    expect(problems(env)).toEqual([finding("test-event", "fail", "did not refuse")]);
  },
);

test("a hook that gave up is reported", () => {
  const env = wired();
  env.ballast(["hook", "Stop"], { input: "{" });
  expect(problems(env)).toEqual([finding("hook-faults", "warn", "Stop")]);
});

test("hooks that come back after uninstall are known to do nothing", () => {
  const env = wired();
  const hooks = env.read(HOOKS);
  env.json(["uninstall"]);
  env.write({ [HOOKS]: hooks });
  expect(problems(env)).toContainEqual(finding("setup", "fail", "was taken out"));
});

test("a host that the project does not use is never a failure", () => {
  const claude = wired("--host", "claude");
  claude.write({ [HOOKS]: droppedHooks, [GLOBAL_HOOKS]: "{" });
  expect(new Set(problems(claude).map(({ status }) => status))).toEqual(new Set(["warn"]));
  const antigravity = wired();
  antigravity.write({ ".claude/settings.json": "{" });
  expect(problems(antigravity)).toEqual([]);
});

test("Claude Code's other settings can switch the hooks off", () => {
  const env = wired("--host", "claude");
  env.write({ ".claude/settings.local.json": { disableAllHooks: true } });
  expect(problems(env)).toEqual([finding("wiring", "fail", "turns all hooks off")]);
});
