import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { cliBinary, repository } from "../support/environment.ts";
import { scratch } from "../support/scratch.ts";

const assets = path.join(repository, "core/assets");
const documents = fs
  .readdirSync(assets, { recursive: true })
  .filter((name) => name.endsWith(".md"));
const read = (name) => fs.readFileSync(path.join(assets, name), "utf8");

/** The commands in backticks, and those on lines of their own. */
function commandsIn(text) {
  const found = text.replaceAll("\\\n", "").matchAll(/`(ballast [^`\n]+)`|^\s*(ballast .+)$/gm);
  return [...found].map(([, inline, line]) => inline ?? line);
}

/** Why the CLI cannot parse a command. It runs as the agent's, in a folder that is no project. */
function objection(env, command) {
  const line = `ballast() { "$0" "$@"; }; ${command}`;
  const { stderr } = env.run("sh", ["-c", line, cliBinary], { agent: true, input: "" });
  return stderr.match(/^(error: |Usage: |.*Only the lead can).*/m)?.[0];
}

test("every command that the skills, personas and rule mention is one that an agent can run", () => {
  const env = scratch();
  const commands = new Set(documents.flatMap((name) => commandsIn(read(name))));
  expect(commands.size).toBeGreaterThan(25);
  const objections = [...commands].map((command) => [command, objection(env, command)]);
  expect(objections.filter(([, why]) => why)).toEqual([]);

  for (const wrong of ["ballast verfy 1", "ballast block 1", "ballast task", "ballast run"])
    expect(objection(env, wrong), wrong).toBeDefined();
});

test("every skill and persona that they mention exists", () => {
  const names = documents.map((name) => path.basename(name, ".md"));
  const mentions = /`\/([a-z0-9-]+)`|`([a-z0-9-]+)` skill|(?:Have the|and the|fresh) `([a-z]+)`/g;
  const mentioned = documents.flatMap((name) =>
    [...read(name).matchAll(mentions)].map((match) => match.findLast(Boolean)),
  );
  expect(mentioned).toEqual(expect.arrayContaining(["p0g-loop", "goal", "executor"]));
  expect(mentioned.filter((name) => !names.includes(name))).toEqual([]);
});
