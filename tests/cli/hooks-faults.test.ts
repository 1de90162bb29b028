// Whatever goes wrong, a hook exits 0 in silence, and doctor says what happened.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { finished } from "../support/chance.ts";
import { cliBinary } from "../support/environment.ts";
import { hook, hooked, ruinStore, storeFolder } from "../support/hooked.ts";
import { scratch } from "../support/scratch.ts";

const SILENCE = { code: 0, stdout: "", stderr: "" };

const call = (env, CommandLine = "ls") => ({
  conversationId: "c",
  workspacePaths: [env.project],
  stepIdx: 1,
  toolCall: { name: "run_command", args: { CommandLine } },
});

const diagnosis = (env) => env.ballast(["doctor"]).stdout;
const database = (env) => path.join(storeFolder(env), "state.db");

test("garbage, unknown events and wrong arguments get silence", () => {
  const env = hooked();
  const garbage = [
    "",
    "{",
    "[]",
    "null",
    "{}",
    '{"conversationId":7}',
    "[".repeat(1e5),
    Buffer.from([255, 0, 254]),
  ];
  for (const payload of garbage) expect(hook(env, "PreToolUse", payload)).toEqual(SILENCE);
  const input = JSON.stringify(call(env));
  for (const args of [
    [],
    ["Unheard"],
    ["Stop", "--host", "other"],
    ["Stop", "--host"],
    ["Stop", "--new", "x"],
  ]) {
    expect(env.ballast(["hook", ...args], { input })).toEqual(SILENCE);
  }
  expect(diagnosis(env)).toContain("Unexpected JSON");
});

test("a payload reads alike with a byte-order mark, in UTF-16, and with no workspace", () => {
  const env = hooked();
  const text = JSON.stringify(call(env, "rm -rf /"));
  const nowhere = { ...call(env, "rm -rf /"), workspacePaths: [] };
  for (const payload of [`\ufeff${text}\r\n`, Buffer.from(`\ufeff${text}`, "utf16le"), nowhere]) {
    expect(JSON.parse(hook(env, "PreToolUse", payload).stdout).decision).toBe("deny");
  }
});

test("a project that never ran init gets nothing, even from another project's hook", () => {
  const [env, wired] = [scratch({ "a.js": "" }), hooked()];
  for (const event of ["SessionStart", "PreInvocation", "PreToolUse", "PostToolUse", "Stop"]) {
    expect(hook(env, event, call(env), { cwd: "." })).toEqual(SILENCE);
    expect(hook(wired, event, call(env))).toEqual(SILENCE);
  }
  expect(hook(env, "Stop", "{", { cwd: "." })).toEqual(SILENCE);
  expect([fs.readdirSync(env.project), fs.existsSync(env.store)]).toEqual([["a.js"], false]);
  expect(wired.json(["log", "--turns"])).toEqual([]);
});

test("a clone that never ran init is guarded, and gets nothing recorded", () => {
  const config = { hosts: ["antigravity"], guard: { high_risk: ["*.js"], plan_first: true } };
  const env = scratch({ ".p0g/config.json": config, "a.js": "" });
  const answer = (command) => hook(env, "PreToolUse", call(env, command), { cwd: "." }).stdout;
  expect(JSON.parse(answer("rm -rf ~")).decision).toBe("deny");
  expect(JSON.parse(answer("git push --force")).reason).toContain("not set up for this folder");
  expect(answer("echo 1 > a.js")).toBe("");
  expect(fs.readdirSync(path.join(env.project, ".p0g"))).toEqual(["config.json"]);
  expect(fs.existsSync(env.store)).toBe(false);
});

test("a call that names no conversation is guarded all the same", () => {
  const env = hooked();
  const { toolCall } = call(env, "rm -rf ~");
  expect(JSON.parse(hook(env, "PreToolUse", { toolCall }).stdout).decision).toBe("deny");
});

test("status warns the lead of a store that takes no backups", () => {
  const env = hooked();
  ruinStore(env, "state.db");
  expect(env.json(["status"]).warnings.join()).toContain("ballast repair");
});

test("after uninstall, a hook that still fires records nothing", () => {
  const env = hooked();
  env.json(["uninstall", "--yes"]);
  expect(hook(env, "PreInvocation", call(env), { cwd: "." })).toEqual(SILENCE);
  env.json(["init"]);
  expect(env.json(["log", "--turns"])).toEqual([]);
});

const damages = {
  locked: [
    async (env) => {
      const holder = spawn("sqlite3", [database(env)]);
      onTestFinished(() => holder.kill());
      holder.stdin.write("BEGIN IMMEDIATE; SELECT 'held';\n");
      await once(holder.stdout, "data");
    },
    "holding Ballast's store",
  ],
  corrupt: [
    (env) => {
      fs.rmSync(`${database(env)}-wal`, { force: true });
      fs.writeFileSync(database(env), "not a database ".repeat(1000));
    },
    "not a database",
  ],
  "from a newer version": [
    (env) => env.run("sqlite3", [database(env), "PRAGMA user_version = 99"]),
    "format 99",
  ],
};

test.each(Object.entries(damages))(
  "a store that is %s stops nothing but harm",
  async (_, [damage, cause]) => {
    const env = hooked();
    await damage(env);
    expect(hook(env, "PreToolUse", call(env))).toEqual(SILENCE);
    expect(JSON.parse(hook(env, "PreToolUse", call(env, "rm -rf /")).stdout).decision).toBe("deny");
    expect(diagnosis(env)).toMatch(new RegExp(`PreToolUse.*${cause}`));
  },
);

test("a full disk leaves a trace too, and the next hook works", () => {
  const env = hooked();
  const input = JSON.stringify(call(env));
  const full = ["-c", 'trap "" XFSZ; ulimit -f 0; exec "$0" hook PreInvocation', cliBinary];
  expect(env.run("sh", full, { input })).toEqual(SILENCE);
  expect(diagnosis(env)).toContain("disk may be full");
  expect(hook(env, "PreInvocation", input).stdout).toContain("Next task");
});

test("a host that never ends the payload is left at the deadline", async () => {
  const env = hooked();
  expect(await finished(env.start(["hook", "Stop"]))).toEqual(SILENCE);
  expect(diagnosis(env)).toContain("not done after");
});

test("hooks go on recording after git clean has taken .p0g", () => {
  const env = hooked();
  env.remove(".p0g");
  expect(hook(env, "PreToolUse", call(env))).toEqual(SILENCE);
  expect(env.json(["log", "--turns"])).toMatchObject([{ calls: 1 }]);
});
