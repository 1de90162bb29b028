// Backups against shadow git, as whole commands in one run.
//
//   scripts/bench backups [FOLDER] [--only tree|tenth|tenfold|large-file]
//
// FOLDER is the tree to measure on, and is only read. Without it, 11,000 source-like files are made.

import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { cliBinary, Environment } from "../support/environment.ts";
import { interleave, report, timeCommand } from "./support/timing.ts";

const MB = 1 << 20;
const { values, positionals } = parseArgs({
  options: { only: { type: "string", multiple: true } },
  allowPositionals: true,
});

/** Fills the project, and returns its files' names and its size in MB. */
function plant(environment, kind) {
  const script = path.join(import.meta.dirname, "support/trees.ts");
  timeCommand({
    command: [
      process.execPath,
      ...process.execArgv,
      script,
      kind,
      environment.project,
      ...positionals,
    ],
  });
  const lines = environment
    .run("find", [".", "-type", "f", "-printf", "%s %p\n"])
    .stdout.trim()
    .split("\n");
  const bytes = lines.reduce((sum, line) => sum + Number.parseInt(line, 10), 0);
  return {
    names: lines.map((line) => line.slice(line.indexOf(" ") + 1)).sort(),
    size: Math.round(bytes / 1e6),
  };
}

const sizeOf = (environment, folder) =>
  Number.parseInt(environment.run("du", ["-sk", folder]).stdout, 10) / 1024;

function peakMegabytes(environment, args) {
  const { code, stderr } = environment.run("time", ["-f", "%M", cliBinary, ...args]);
  if (code !== 0) throw new Error(stderr);
  return Number(stderr.trim().split("\n").at(-1)) / 1024;
}

const at = (environment, command) => ({
  command,
  cwd: environment.project,
  env: environment.variables,
});

function ballast() {
  const environment = new Environment();
  const command = (...args) => at(environment, [cliBinary, "--yes", ...args]);
  return {
    environment,
    first() {
      fs.rmSync(environment.store, { recursive: true, force: true });
      environment.remove(".p0g");
      return command("init");
    },
    snapshot: () => command("backup", "create"),
    restorer() {
      const { id } = environment.json(["backup", "create"]);
      return command("backup", "restore", id);
    },
  };
}

function shadowGit() {
  const environment = new Environment();
  const git = `git --git-dir="$BALLAST_HOME" --work-tree=. -c gc.auto=0 -c maintenance.auto=0 -c user.name=Test -c user.email=test@example.invalid`;
  const shell = (line) => at(environment, ["sh", "-c", line]);
  const snapshot = () => shell(`${git} add -A && ${git} commit -q --allow-empty -m s`);
  return {
    environment,
    first() {
      fs.rmSync(environment.store, { recursive: true, force: true });
      environment.git("init", "-q", "--bare", environment.store);
      return snapshot();
    },
    snapshot,
    restorer: () => shell(`${git} reset -q --hard && ${git} clean -qfd`),
  };
}

function compare(title, kind, { firsts, targets }) {
  const tools = { ours: ballast(), baseline: shadowGit() };
  const each = (make) =>
    Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, make(tool)]));
  try {
    const { names, size } = each(({ environment }) => plant(environment, kind)).ours;
    // Git reads again whatever is as new as its index, and neither should wait for these writes.
    tools.ours.environment.run("sh", ["-c", "sync; sleep 1"]);

    const rows = [];
    const row = (name, atMost, figures) =>
      rows.push({ name, ...figures, atMost: targets ? atMost : undefined });
    const time = (name, atMost, contender, options) => {
      const { ours, baseline } = interleave(each(contender), options);
      row(name, atMost, { ours: ours.median, baseline: baseline.median });
    };
    const editFive = ({ environment }, round) => {
      for (let n = 0; n < 5; n++) {
        const name = names[(round * 7919 + n * 2237) % names.length];
        fs.appendFileSync(environment.path(name), `// ${performance.now()}\n`);
      }
    };
    const afterEdits = (tool, command) => (round) => {
      editFive(tool, round);
      return command;
    };
    time("First snapshot", 1 / 3, (tool) => tool.first, { rounds: firsts, warmUp: 0 });
    time("No change", 0.5, (tool) => tool.snapshot());
    time("5 edits", 0.5, (tool) => afterEdits(tool, tool.snapshot()), { rounds: 19, warmUp: 0 });
    const disk = each(({ environment }) => sizeOf(environment, environment.store));
    row("Disk after 20 snapshots", 0.5, { ...disk, unit: "MB" });
    time("Restore 5 files", 0.5, (tool) => afterEdits(tool, tool.restorer()));
    const { environment, first } = tools.ours;
    row("Peak memory", 200, {
      ours: peakMegabytes(environment, first().command.slice(1)),
      unit: "MB",
    });
    report(`${title}: ${names.length} files, ${size} MB`, rows);
  } finally {
    each(({ environment }) => environment.dispose());
  }
}

function largeFile() {
  const environment = new Environment({
    ".p0g/config.json": { backup: { max_file_mb: 4096, max_store_mb: 8192 } },
  });
  try {
    timeCommand(at(environment, [cliBinary, "init"]));
    environment.run("sh", ["-c", `head -c ${2048 * MB} /dev/urandom >large`]);
    const measure = (name, args) => {
      const start = performance.now();
      const peak = peakMegabytes(environment, args);
      return [
        { name: `${name}: time`, ours: performance.now() - start },
        { name: `${name}: peak memory`, ours: peak, atMost: 200, unit: "MB" },
      ];
    };
    const rows = measure("Snapshot", ["backup", "create", "large"]);
    environment.remove("large");
    report("A 2 GB file", [
      ...rows,
      ...measure("Restore", ["backup", "restore", "large", "--yes"]),
    ]);
  } finally {
    environment.dispose();
  }
}

const parts = {
  tree: () => compare("The tree", "tree", { firsts: 3, targets: true }),
  tenth: () => compare("A tenth", "tenth", { firsts: 5 }),
  tenfold: () => compare("Ten times", "tenfold", { firsts: 1 }),
  "large-file": largeFile,
};
for (const name of values.only ?? Object.keys(parts)) parts[name]();
