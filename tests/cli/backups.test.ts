import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { finished } from "../support/chance.ts";
import { cliBinary } from "../support/environment.ts";
import { hooked, storeFolder } from "../support/hooked.ts";
import { Antigravity } from "../support/host.ts";
import { scratch } from "../support/scratch.ts";

const task = (id) => ({
  id,
  description: `Step ${id}`,
  passes: false,
  verification_cmd: "sh check.sh",
});

function project(files = {}) {
  const environment = scratch({
    "prd.json": { tasks: [task(1), task(2)] },
    "check.sh": "exit 0\n",
    "src/app.js": "one\n",
    ".gitignore": ".env\nout/\n",
    ".env": "KEY=first-value\n",
    ...files,
  });
  environment.json(["init"]);
  return environment;
}

/** Takes the turn to write backups, so that the next one lasts until the returned function is called. */
async function holdBackups(it) {
  const lock = `${storeFolder(it)}/ballast-objects.lock`;
  const holder = spawn("flock", [lock, "sh", "-c", "echo held; cat"]);
  const release = () => void holder.stdin.end();
  onTestFinished(release);
  await once(holder.stdout, "data");
  return release;
}

const paths = (outcome) => outcome.changes.map((change) => change.path);

test("init takes the first backup, and an unchanged tree adds none", () => {
  const it = project();
  expect(it.json(["backup", "list"])).toMatchObject([{ id: "1", cause: "init" }]);
  expect(it.json(["backup", "create"]).id).toBe("1");
  it.write({ "src/app.js": "two\n" });
  expect(it.json(["backup", "create", "--name", "second"]).id).toBe("2");
  expect(it.ballast(["backup", "list"]).stdout).toMatch(/^2 .*on demand.*second\n1 .*at setup/);
});

test("a restore previews and asks, and undo takes it back", () => {
  const it = project();
  it.write({ "src/app.js": "two\n", "new.js": "new\n" });
  const asked = it.ballast(["backup", "restore"]);
  expect(asked.code).toBe(1);
  expect(asked.stderr).toMatch(/remove +new\.js\n +overwrite +src\/app\.js/);
  expect(it.read("src/app.js")).toBe("two\n");

  expect(paths(it.json(["backup", "restore", "--yes"]))).toEqual(["new.js", "src/app.js"]);
  expect([it.read("src/app.js"), it.exists("new.js")]).toEqual(["one\n", false]);
  it.json(["backup", "undo", "--yes"]);
  expect([it.read("src/app.js"), it.read("new.js")]).toEqual(["two\n", "new\n"]);
});

test("paths lead from the working directory, or with -C from the project", () => {
  const it = project();
  const restore = ["backup", "restore", "1", "--dry-run"];
  it.write({ "src/app.js": "two\n", "new.js": "new\n" });
  expect(paths(it.json([...restore, "app.js"], { cwd: "src" }))).toEqual(["src/app.js"]);
  expect(paths(it.json([...restore, "../new.js"], { cwd: "src" }))).toEqual(["new.js"]);
  expect(paths(it.json(["-C", it.project, ...restore, "src"], { cwd: ".." }))).toEqual([
    "src/app.js",
  ]);
  fs.symlinkSync(it.project, it.path("../alias"));
  expect(paths(it.json([...restore, it.path("../alias/new.js")]))).toEqual(["new.js"]);
  expect(it.ballast([...restore, "../elsewhere"])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/outside/),
  });
});

test("diff and show mask private values until the lead asks", () => {
  const it = project();
  it.write({ ".env": "KEY=second-value\n", "src/app.js": "two\u001b[2J\n" });
  for (const args of [
    ["diff", "1"],
    ["diff", "1", "--json"],
    ["show", "1", ".env"],
  ]) {
    expect(it.ballast(["backup", ...args]).stdout).not.toMatch(/(first|second)-value/);
    expect(it.ballast(["backup", ...args, "--reveal"]).stdout).toContain("first-value");
  }
  expect(it.ballast(["backup", "diff", "1"]).stdout).toContain("-one\n+two\\u{1b}[2J\n");
  expect(it.ballast(["backup", "show", "1", "src/app.js"]).stdout).toBe("one\n");
});

test("status says what is left out and why", () => {
  const it = project({ "out/app.js": "" });
  expect(it.ballast(["backup", "status"]).stdout).toMatch(/out\/ +named by an ignore file/);
});

test("an agent may read backups and take one, and nothing more", () => {
  const it = project();
  const env = { ANTIGRAVITY_AGENT: "1" };
  it.write({ "src/app.js": "two\n" });
  expect(it.json(["backup", "create"], { env }).id).toBe("2");
  for (const args of ["list", "diff 1 2", "verify"])
    it.json(["backup", ...args.split(" ")], { env });
  for (const args of [
    "restore 1",
    "undo",
    "prune",
    "delete 1",
    "export 1 a.tar.gz",
    "import a.tar.gz",
    "diff 1 --reveal",
  ]) {
    expect(it.ballast(["--yes", "backup", ...args.split(" ")], { env }).code, args).toBe(1);
  }
  expect(it.read("src/app.js")).toBe("two\n");
});

test("in the sandbox a backup and a rollback are queued, and done at the next intake", () => {
  const it = project();
  const agent = { agent: true };
  it.json(["start", "1"], agent);
  expect(it.json(["backup", "create", "early"], agent).id).toBeNull();
  expect(it.json(["backup", "list"]).map((backup) => backup.cause)).toEqual([
    "manual",
    "task_start",
    "init",
  ]);

  it.write({ "src/app.js": "wrong\n" });
  expect(it.ballast(["rollback", "1"], agent).stdout).toContain("queued");
  it.json(["status"]);
  expect(it.read("src/app.js")).toBe("one\n");
  expect(it.ballast(["next"], agent).stdout).toContain("rolled back task 1");
});

test("the lead's rollback keeps later work and names the overlap", () => {
  const it = project();
  for (const id of ["1", "2"]) {
    it.json(["start", id]);
    it.write({ [`${id}.js`]: id, "src/app.js": id });
    it.json(["verify", id]);
  }
  expect(paths(it.json(["backup", "changes", "1"]))).toEqual(["1.js", "src/app.js"]);
  expect(it.ballast(["rollback", "1", "--yes"]).stdout).toContain(
    "src/app.js (other work changed it too)",
  );
  expect([it.exists("1.js"), it.exists("2.js")]).toEqual([false, true]);
  expect(it.json(["status"]).tasks.map((task) => task.state)).toEqual(["pending", "passed"]);
});

test("a deleted project is listed and restored whole", () => {
  const it = project();
  const elsewhere = { cwd: ".." };
  it.remove(".");
  expect(it.json(["-C", it.project, "backup", "list"], elsewhere)).toHaveLength(1);
  it.json(["-C", it.project, "backup", "restore", "--yes"], elsewhere);
  expect(it.read(".env")).toBe("KEY=first-value\n");
  expect(it.exists(".agents/hooks.json")).toBe(true);
  expect(it.json(["next"]).task.id).toBe("1");
});

test("an export is imported again, and a cut one is an error", () => {
  const it = project();
  it.json(["backup", "export", "1", "../out.tar.gz"]);
  expect(it.ballast(["backup", "export", "1", "../out.tar.gz"]).code).toBe(1);
  const { id } = it.json(["backup", "import", "../out.tar.gz"]);
  expect(paths(it.json(["backup", "diff", id, "1"]))).toEqual([".env"]);
  fs.truncateSync(it.path("../out.tar.gz"), 500);
  expect(it.ballast(["backup", "import", "../out.tar.gz"])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/not a whole/),
  });
});

test("retention starts by itself in the background", async () => {
  const it = project();
  const on = (day) => ({ env: { BALLAST_NOW: `2100-${day}T00:00:00Z` } });
  const take = (n, day) => {
    it.write({ "src/app.js": `${n}\n` });
    it.json(["backup", "create"], on(day));
  };
  for (let n = 0; n < 25; n++) take(n, "01-01");
  expect(it.json(["backup", "list"])).toHaveLength(26);
  take(25, "02-01");
  await expect.poll(() => it.json(["backup", "list"]).length, { timeout: 30_000 }).toBe(21);
});

test.skipIf(process.platform !== "linux")(
  "a long operation shows progress, and an interrupt cancels it",
  async () => {
    const it = project();
    it.write({ "src/app.js": "two\n" });
    await holdBackups(it);

    const env = { ...it.variables, TERM: "xterm", BALLAST: cliBinary };
    const terminal = spawn("script", ["-qec", 'exec "$BALLAST" backup create', "/dev/null"], {
      cwd: it.project,
      env,
    });
    const ended = finished(terminal);
    await once(terminal.stdout, "data");
    terminal.stdin.write("\u0003");
    expect(await ended).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/Waiting for another backup.*Cancelled/s),
    });
    expect(it.json(["backup", "list"])).toHaveLength(1);
  },
);

test("each step of an agent has a backup, and a rollback is not charged to the task in hand", () => {
  const it = hooked();
  const agent = new Antigravity(it);
  agent.prompt("go on");
  agent.run("ballast start T1");
  agent.write("src/app.js", "T1");
  agent.run("ballast verify T1");
  agent.run("ballast start T2");
  agent.write("src/list.js", "list");
  const [step] = it.json(["backup", "list"]);
  expect(step).toMatchObject({ cause: "after_step", task: "T2", conversation: agent.id });
  agent.run("ballast rollback T1");
  expect(it.read("src/app.js")).toBe("// app\n");
  expect(paths(it.json(["backup", "changes", "T2"]))).toEqual(["src/list.js"]);
});

test.skipIf(process.platform !== "linux")(
  "a hook that cannot wait for its backup leaves it to the background",
  async () => {
    const it = hooked();
    const agent = new Antigravity(it);
    agent.prompt("add a footer");
    const release = await holdBackups(it);
    agent.write("src/footer.js", "footer");
    release();
    const newest = () => it.json(["backup", "list"])[0];
    await expect.poll(() => newest().cause, { timeout: 30_000 }).toBe("background");
    expect(it.ballast(["backup", "show", newest().id, "src/footer.js"]).stdout).toBe("footer");
    expect(it.ballast(["log"]).stdout).toContain("Changes have no backup until one completes");
  },
);
