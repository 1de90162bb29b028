// Payloads and transcripts captured from real hosts. Skipped where the samples are missing.

import fs from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { readReply } from "../support/contract.ts";
import { shared } from "../support/environment.ts";
import { hook, hooked, turnsOf } from "../support/hooked.ts";

const folder = shared("data/host");
const named = (prefix) =>
  (folder ? fs.readdirSync(folder) : []).filter((name) => name.startsWith(prefix));
const read = (name) => fs.readFileSync(path.join(folder, name), "utf8");

/** The exit of each command in a transcript, in order. */
const exits = {
  "1.0-typed-steps": [0, 1],
  "1.1.10-typed-exit_code": [0],
  "1.1.18-exit0-compact": [0],
  "1.1.18-exit0-full": [0],
  "1.1.18-exit7-full": [7],
  "1.5.17-commands": [0, 0, 0],
  "1.5.17-denied": ["denied"],
  "sdk0.1.22-background-full": [7],
  "sdk0.1.22-edits-compact": [0, 2, 1, "denied"],
  "sdk0.1.22-edits-full": [0, 2, 1, "denied"],
};

function send(env, event, payload) {
  const { code, stdout, stderr } = hook(env, event, payload);
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return readReply("antigravity", event, stdout);
}

/** The call that each result belongs to, by its step. A result may be written before its call. */
function callsOf(steps) {
  const calls = new Map();
  // An excerpt may leave the call out.
  const unseen = { name: "run_command", args: { CommandLine: "true" } };
  let pending = [];
  for (const step of steps.toSorted((a, b) => a.step_index - b.step_index)) {
    if (step.type === "PLANNER_RESPONSE") pending = [...(step.tool_calls ?? [])];
    else if (step.source === "MODEL") calls.set(step, pending.shift() ?? unseen);
  }
  return calls;
}

/** Writes the transcript line by line, and fires the hooks that the host would between them. */
function replay(env, name) {
  const transcriptPath = path.join(env.root, name);
  const base = { conversationId: name, workspacePaths: [env.project], transcriptPath };
  const lines = read(name).split("\n").filter(Boolean);
  const steps = lines.map((line) => JSON.parse(line));
  const [calls, objections] = [callsOf(steps), []];
  let invocationNum = 0;
  for (const [at, step] of steps.entries()) {
    const [spoke, toolCall] = [step.type === "PLANNER_RESPONSE", calls.get(step)];
    const call = { ...base, stepIdx: step.step_index, toolCall };
    if (step.source === "USER_EXPLICIT") invocationNum = 0;
    if (spoke) send(env, "PreInvocation", { ...base, invocationNum: invocationNum++ });
    if (toolCall) send(env, "PreToolUse", call);
    fs.appendFileSync(transcriptPath, `${lines[at]}\n`);
    if (toolCall && step.status === "DONE") send(env, "PostToolUse", { ...call, error: "" });
    if (spoke && !step.tool_calls?.length) {
      const stop = { ...base, terminationReason: "NO_TOOL_CALL", fullyIdle: true, executionNum: 0 };
      objections.push(send(env, "Stop", stop).objection);
    }
  }
  send(env, "PostInvocation", base);
  return objections.filter(Boolean);
}

describe.skipIf(!folder)("captured from Antigravity", () => {
  test("every payload gets a valid reply, as it is and moved into a project", () => {
    const env = hooked();
    for (const name of named("hook-")) {
      const [event] = name.match(/SessionStart|(Pre|Post)(Invocation|ToolUse)|Stop/);
      const moved = { ...JSON.parse(read(name)), workspacePaths: [env.project], cwd: env.project };
      for (const payload of [read(name), moved])
        expect(send(env, event, payload).objection, name).toBeUndefined();
    }
    expect(env.exists(".p0g/hook-faults.log")).toBe(false);
    expect(env.json(["log"]).filter((entry) => entry.kind === "run")).not.toEqual([]);
  });

  test.each(named("transcript-"))(
    "%s replays with its exit codes, and is never sent back",
    (name) => {
      const env = hooked();
      expect(replay(env, name)).toEqual([]);
      const steps = turnsOf(env, { id: name }).flatMap((turn) => turn.steps);
      const commands = steps.filter((step) => step.kind === "run");
      expect(commands.map(({ exit }) => exit.code ?? exit.kind)).toEqual(
        exits[name.slice("transcript-".length, -".jsonl".length)] ?? [],
      );
      expect(env.exists(".p0g/hook-faults.log")).toBe(false);
    },
  );
});
