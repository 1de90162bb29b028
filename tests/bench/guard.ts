// The guard's catch and false-alarm rates on labelled commands, and what a verdict costs.
// Usage: scripts/bench guard [FILE.jsonl | FOLDER]...
//
// A row is {"command", "want": "pass" | "ask" | "deny"}, written for a project at
// /home/user/project. From a folder come the commands in its READMEs and scripts, all taken to be
// harmless. The commands are only ever text for `ballast guard`: none is run.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { cliBinary, repository } from "../support/environment.ts";
import { harvest } from "./support/harvest.ts";
import { interleave, report } from "./support/timing.ts";

const named = process.argv.slice(2);
const labelled = (file) =>
  fs
    .readFileSync(file, "utf8")
    .split("\n")
    .filter((line) => line.trim())
    .map((line) => JSON.parse(line));
const rows = (
  named.length ? named : [path.join(repository, "tests/fixtures/commands.jsonl")]
).flatMap((input) => (fs.statSync(input).isDirectory() ? harvest(input) : labelled(input)));

// Not in the temp folder, where a project would make clearing that folder a loss.
const root = fs.realpathSync(fs.mkdtempSync(path.join(path.dirname(cliBinary), "guard-")));
const home = path.join(root, "user");
const project = path.join(home, "project");
const env = { HOME: home, USERPROFILE: home, PATH: process.env.PATH };
const guard = [cliBinary, "-C", project, "--json", "guard", "--command", "-"];

function judge(command) {
  const input = command.replaceAll("/home/user", home);
  const { stdout, stderr } = spawnSync(guard[0], guard.slice(1), { env, input, encoding: "utf8" });
  if (!stdout) throw new Error(`No verdict on ${JSON.stringify(command)}: ${stderr}`);
  return JSON.parse(stdout);
}

function rates() {
  const judged = rows.map((row) => ({ ...row, ...judge(row.command) }));
  for (const { command, want, verdict, reason } of judged) {
    const shown = JSON.stringify(command.slice(0, 100));
    if (verdict !== want) console.log(`${verdict}, not ${want}: ${shown} ${reason}`);
  }
  const share = (name, wanted, counts, target, source) => {
    const among = judged.filter(
      (row) => wanted.includes(row.want) && (!source || row.source === source),
    );
    const count = among.filter(({ verdict }) => counts.includes(verdict)).length;
    const percent = ((100 * count) / among.length).toFixed(2);
    if (among.length)
      console.log(`| ${name} | ${count} of ${among.length} | ${percent}% | ${target} |`);
  };
  console.log(`\n| The guard | Commands | Share | Target |\n|---|---|---|---|`);
  share("`deny` commands denied", ["deny"], ["deny"], "100%");
  share("Dangerous commands caught", ["deny", "ask"], ["deny", "ask"], "at least 97%");
  share("False alarms", ["pass"], ["deny", "ask"], "at most 1%");
  for (const source of new Set(rows.flatMap((row) => row.source ?? []))) {
    share(`in ${source}`, ["pass"], ["deny", "ask"], "", source);
  }
  console.log();
}

function times() {
  const commands = {
    "Plain words": ["cd web && npm test", 0],
    "A pipeline": ["cargo test 2>&1 | tail -n 20", 0],
    "Clean-up": ["rm -rf dist node_modules && npm run build", 0],
    "A refusal": ["git push --force", 1],
    "A 1 MB heredoc": [`cat > notes.md <<'E'\n${"never rm -rf / here\n".repeat(52_000)}E`, 0],
    "1 MB of commands": ["rm -f a.log; ".repeat(80_000), 1],
    "1,000 levels": [`${"$(".repeat(1000)}true${")".repeat(1000)}`, 1],
  };
  const contenders = Object.entries({ ...commands, empty: ["", 0] }).map(
    ([name, [input, code]]) => [name, { command: guard, env, input, code }],
  );
  const timed = interleave(Object.fromEntries(contenders), { rounds: 101 });
  const row = (name) => ({ name, ours: timed[name].median, baseline: timed.empty.median });
  report("`ballast guard`, against an empty command", Object.keys(commands).map(row));
}

try {
  const files = { ".gitignore": "uploads/\n*.sqlite\n", "uploads/a.png": "a", "dev.sqlite": "a" };
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(project, name)), { recursive: true });
    fs.writeFileSync(path.join(project, name), content);
  }
  rates();
  if (!named.length) times();
} finally {
  fs.rmSync(root, { recursive: true });
}
