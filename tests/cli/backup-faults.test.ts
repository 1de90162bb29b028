// Backups under kills, a full disk, and files that cannot be read or written.

import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { describe, expect, test } from "vitest";
import { Chance, Killer, rounds, timeFor } from "../support/chance.ts";
import { cliBinary } from "../support/environment.ts";
import { scratch } from "../support/scratch.ts";
import { readTree } from "../support/tree.ts";

const ROUNDS = rounds(12);
const source = (it) => readTree(it.path("src"));

function project(files = { "src/app.js": "one" }) {
  const it = scratch(files);
  it.json(["init"]);
  return it;
}

/** Edits, adds and removes files, and turns files into folders and back. */
function churn(it, chance) {
  for (let n = 0; n < 60; n++) {
    const name = `src/${chance.below(6)}/${chance.below(20)}`;
    const content = `${chance.share()}\n`.repeat(chance.below(2000));
    it.remove(name);
    it.write(
      chance.pick([{ [name]: content }, { [name]: content }, { [`${name}/inner`]: content }, {}]),
    );
  }
}

function expectRestores(it, id, tree) {
  it.json(["backup", "restore", id, "--yes"]);
  expect(source(it)).toEqual(tree);
}

describe("killed at random points", { timeout: timeFor(ROUNDS) }, () => {
  test("a snapshot is whole or absent, and one that was acknowledged is there", async () => {
    const [it, chance, killer] = [project(), new Chance(), new Killer()];
    for (let round = 0; round < ROUNDS; round++) {
      churn(it, chance);
      const tree = source(it);
      const [{ id: newest }] = it.json(["backup", "list", "-n", "1"]);
      const { code, stdout } = await killer.run(it.start(["backup", "create", "--json"]));
      const [{ id }] = it.json(["backup", "list", "-n", "1"]);
      if (code !== null) expect(JSON.parse(stdout).id).toBe(id);
      if (id === newest) continue;
      it.remove("src");
      expectRestores(it, id, tree);
    }
    expect(it.json(["backup", "verify"]).ok).toBe(true);
    expect(killer.kills).toBeGreaterThan(0);
  });

  test("a restore is finished or absent after the next command, and can be undone", async () => {
    const [it, chance, killer] = [project(), new Chance(), new Killer()];
    churn(it, chance);
    const [{ id }, then] = [it.json(["backup", "create", "kept"]), source(it)];
    for (let round = 0; round < ROUNDS; round++) {
      churn(it, chance);
      const before = source(it);
      const { code } = await killer.run(it.start(["backup", "restore", id, "--yes"]));
      await killer.run(it.start(["backup", "list"]));
      it.json(["status"]);
      if (code === null && JSON.stringify(source(it)) === JSON.stringify(before)) continue;
      expect(source(it)).toEqual(then);
      it.json(["backup", "undo", "--yes"]);
      expect(source(it)).toEqual(before);
    }
    expect(it.json(["backup", "verify"]).ok).toBe(true);
    expect(killer.kills).toBeGreaterThan(0);
  });

  test("a prune loses nothing that is still listed", async () => {
    const it = project({ ".p0g/config.json": { backup: { max_store_mb: 1 } }, "src/app.js": "" });
    const [chance, killer] = [new Chance(), new Killer()];
    churn(it, chance);
    const [{ id }, then] = [it.json(["backup", "create", "kept"]), source(it)];
    for (let round = 0; round < ROUNDS; round++) {
      churn(it, chance);
      it.write({
        "src/large": Buffer.from(Array.from({ length: 600_000 }, () => chance.below(256))),
      });
      it.json(["backup", "create"]);
      await killer.run(it.start(["backup", "prune"]));
      expect(it.json(["backup", "verify"]).ok).toBe(true);
    }
    expect(it.json(["backup", "prune"]).bytes).toBeLessThan(1.5 * 2 ** 20);
    expectRestores(it, id, then);
    expect(killer.kills).toBeGreaterThan(0);
  });
});

const canMount = spawnSync("unshare", ["-rm", "true"]).status === 0;

describe.skipIf(!canMount)("a full disk", () => {
  /** Runs shell lines with `folder` on a disk of 4 MB that only they see. */
  function onSmallDisk(it, folder, lines) {
    fs.mkdirSync(folder, { recursive: true });
    const script = `mount -t tmpfs -o size=4m none "$DISK"; cd "$PWD"
      fill() { cat /dev/zero >"$DISK/filler.tmp" 2>/dev/null || true; }
      free() { rm "$DISK/filler.tmp"; }
      fails() { ! "$@" 2>&1; }
      ballast() { "$BALLAST" --yes "$@"; }
      echo '*.tmp' >.gitignore
      ${lines}`;
    const result = it.run("unshare", ["-rm", "sh", "-ec", script], {
      env: { DISK: folder, BALLAST: cliBinary },
    });
    expect(result, result.stdout).toMatchObject({ code: 0, stderr: "" });
    return result.stdout;
  }

  test("under the store refuses a backup and a restore, and loses nothing", () => {
    const it = scratch({ "app.js": "one" });
    const said = onSmallDisk(
      it,
      it.store,
      `ballast init >/dev/null
      head -c 500000 /dev/urandom >app.js; cp app.js only-copy.tmp
      fill; fails ballast backup create; fails ballast backup restore 1
      cmp app.js only-copy.tmp
      free; ballast backup restore 1 >/dev/null; test "$(cat app.js)" = one
      ballast backup undo >/dev/null; cmp app.js only-copy.tmp
      ballast backup verify >/dev/null`,
    );
    expect(said.match(/^ballast: .*/gm)).toEqual(
      Array(2).fill(expect.stringMatching(/is full|No space/)),
    );
  });

  test("under the project ends a restore with the files as they were", () => {
    const it = scratch();
    const said = onSmallDisk(
      it,
      it.project,
      `echo old >a.js; head -c 1000000 /dev/urandom >large; ballast init >/dev/null
      echo new >a.js; rm large; echo new >z.js
      head -c 100000 /dev/zero >room.tmp; fill; rm room.tmp
      fails ballast backup restore 1
      test "$(cat a.js z.js)" = "$(printf 'new\\nnew')"; test ! -e large; test ! -e .ballast-restoring
      free; ballast backup restore 1 >/dev/null; test -s large`,
    );
    expect(said).toMatch(/large: No space.*Nothing was changed/);
  });
});

describe.skipIf(process.platform !== "linux")("without permission", () => {
  /** Root is bound by modes only once it has given up the right to override them. */
  function bound(it, ...args) {
    const rights = "-dac_override,-dac_read_search";
    const prefix =
      process.getuid() === 0 ? ["setpriv", `--bounding-set=${rights}`, `--inh-caps=${rights}`] : [];
    const [program, ...rest] = [...prefix, cliBinary, "--yes", ...args];
    return it.run(program, rest);
  }

  test("an unreadable file is listed as left out, and no restore touches it", () => {
    const it = project({ "src/app.js": "one", "src/locked": "one", "src/vault/key": "one" });
    it.write({ "src/app.js": "two", "src/locked": "two", "src/vault/key": "two" });
    it.run("chmod", ["0", "src/locked", "src/vault"]);
    const status = bound(it, "backup", "status").stdout;
    const restored = bound(it, "backup", "restore", "1").stdout;
    it.run("chmod", ["700", "src/locked", "src/vault"]);
    expect(status).toMatch(/src\/locked +cannot be read\n +src\/vault\/ +cannot be read/);
    expect(restored).toContain("src/locked (what is there cannot be saved first)");
    expect(source(it)).toEqual({ "app.js": "one", locked: "two", vault: null, "vault/key": "two" });
  });

  test("a read-only folder is restored, and stays read-only", () => {
    const it = project();
    it.run("chmod", ["555", "src"]);
    const { id } = it.json(["backup", "create"]);
    it.write({ "src/app.js": "two" });
    const { code } = bound(it, "backup", "restore", id);
    const { mode } = fs.statSync(it.path("src"));
    it.run("chmod", ["755", "src"]);
    expect([code, mode & 0o777, it.read("src/app.js")]).toEqual([0, 0o555, "one"]);
  });

  test("a read-only project is backed up and exported, and a restore changes nothing", () => {
    const it = project({ "src/app.js": "one", "z.js": "one" });
    it.write({ "src/app.js": "two", "z.js": "two" });
    it.run("chmod", ["-R", "a-w", "."]);
    const commands = ["create", "list", "diff 1", "export 1 ../out.tar.gz", "restore 1", "verify"];
    const results = commands.map((command) => bound(it, "backup", ...command.split(" ")));
    it.run("chmod", ["-R", "u+w", "."]);
    expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0, 2, 0]);
    expect(results[4].stderr).toContain("Permission denied");
    expect([it.read("src/app.js"), it.read("z.js")]).toEqual(["two", "two"]);
  });
});
