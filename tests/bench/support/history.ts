// A long history for benchmarks, made quickly from one real turn.

import fs from "node:fs";
import path from "node:path";

/** Copies the first turn, which must have three calls, until the store holds `events` events and as many calls. */
export function fillStore(env, events) {
  const projects = path.join(env.store, "projects");
  const database = path.join(projects, fs.readdirSync(projects)[0], "state.db");
  const upTo = (count) =>
    `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})`;
  const sql = `BEGIN;
    ${upTo(events / 500)} INSERT INTO conversations SELECT 'c' || i, i, value FROM n, conversations WHERE rowid = 1;
    ${upTo(events / 25)} INSERT INTO turns (conversation, words, value)
      SELECT 'c' || (1 + (i - 1) / 20), words, value FROM n, turns WHERE id = 1;
    ${upTo(events)} INSERT INTO calls (turn, key, weighs, words, value)
      SELECT 2 + (i - 1) / 25, i, weighs, words, value FROM n, calls WHERE id = 1 + i % 3;
    ${upTo(events)} INSERT INTO events (at, kind, conversation, summary)
      SELECT at, kind, 'c' || (1 + (i - 1) / 500), summary FROM n, (SELECT * FROM events ORDER BY id DESC LIMIT 1);
    COMMIT; PRAGMA wal_checkpoint(TRUNCATE);`;
  const { code, stderr } = env.run("sqlite3", [database, sql]);
  if (code !== 0) throw new Error(stderr);
}

/** Appends `megabytes` of command results to a scripted Antigravity's transcript. */
export function fillTranscript(agent, megabytes) {
  const content = `Command exited with code 0.\n\nCommand output:\n${"a line of output\n".repeat(450)}`;
  for (let bytes = 0; bytes < megabytes * 1e6; bytes += content.length) {
    agent.record("MODEL", "GENERIC", { content });
  }
  const file = fs.openSync(agent.transcript, "a");
  fs.fsyncSync(file);
  fs.closeSync(file);
}
