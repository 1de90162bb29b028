// A project and its store, kept as a fixture with all that the CLI said of them.
// To keep a new format: node --import tsx tests/support/stored.ts tests/fixtures/format-N.tar.gz

import path from "node:path";
import { Environment } from "./environment.ts";

export const thatDay = { env: { BALLAST_NOW: "2027-01-04T12:00:00Z" } };

/** The fixture's folders, within the home folder. */
const KEPT = ["my project", "ballast store/projects", "readings.json"];

function readings(env) {
  const ask = (...args) => [args, env.json(args, thatDay)];
  const each = (list, ...command) => list[1].map(({ id }) => ask(...command, String(id)));
  const [backups, revisions, turns] = [
    ask("backup", "list"),
    ask("plan", "history"),
    ask("log", "--turns"),
  ];
  return [
    ask("status"),
    ask("goal", "status"),
    ask("inbox"),
    ask("inbox", "--answered"),
    ask("gaps"),
    ask("log", "--conversations"),
    ...env.json(["status"], thatDay).tasks.map(({ id }) => ask("log", "--task", id)),
    backups,
    ...each(backups, "backup", "diff", "--names"),
    revisions,
    ...each(revisions, "plan", "diff"),
    turns,
    ...each(turns, "log", "--turn"),
  ];
}

function tar(env, ...args) {
  const { code, stderr } = env.run("tar", ["-C", env.home, ...args]);
  if (code !== 0) throw new Error(stderr);
}

/** Unpacks a fixture into `env`, and gives each command that was run on it with its JSON. */
export function unpack(env, file) {
  tar(env, "-xzf", file);
  return env.readJson("../readings.json");
}

if (process.argv[1] === import.meta.filename) {
  const env = new Environment();
  env.json(["demo", env.project], thatDay);
  env.write({ "../readings.json": readings(env) });
  tar(env, "--owner=0", "--group=0", "-czf", path.resolve(process.argv[2]), ...KEPT);
  env.dispose();
}
