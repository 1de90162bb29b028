// The boot context and drift, with hooks and without.

import { expect, test } from "vitest";
import { drift, hooked } from "../support/hooked.ts";
import { Antigravity, Claude } from "../support/host.ts";
import { generatePlan } from "../support/plans.ts";

const agent = { agent: true };

test("the boot context has every part, in under 2 KB for a plan of 1,000 tasks", () => {
  const env = hooked({
    "prd.json": generatePlan(1000),
    "progress.txt": `${"An old lesson\n".repeat(5000)}Dates are in UTC\n`,
    "CHANGELOG.md": "## Unreleased\n- Photos in entries\n## 1.0\n- Entries\n",
  });
  env.git("init", "-b", "photos");
  const first = new Claude(env);
  first.prompt("add a footer");
  first.write("src/footer.js", "footer");
  first.stop();
  env.json(["reopen", "1", "--note", "It rounds wrongly"]);

  const [boot, ...rest] = new Antigravity(env, { old: true }).prompt("hello");
  expect(rest).toEqual([]);
  expect(Buffer.byteLength(boot)).toBeLessThan(2000);
  const parts = [
    "in_progress",
    "Next task: 1,",
    "rounds wrongly",
    "in UTC",
    "branch photos",
    "Photos in entries",
    "src/footer.js",
  ];
  for (const part of parts) expect(boot).toContain(part);
  expect(new Antigravity(env).prompt("hello").join()).not.toContain("rounds wrongly");
});

test("with hooks, drift is the agent's important changes that no task or note covers", () => {
  const env = hooked();
  const host = new Antigravity(env);
  host.prompt("add a footer");
  host.run("echo a > src/a.js; echo b > src/b.js; echo more >> README.md; echo 1 >> src/app.js");
  env.write({ "src/lead.js": "the lead's", "src/app.js": "// app\n" });
  expect(drift(env, agent)).toEqual(["src/a.js", "src/b.js"]);
  expect(env.ballast(["session", "end"], agent)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("src/a.js"),
  });
  expect(env.ballast(["session", "end", "--strict"]).code).toBe(1);
  host.run("echo c > src/c.js && ballast note 'Added the footer'");
  expect(drift(env)).toEqual([]);

  host.prompt("go on");
  host.write("src/app.js", "T1");
  expect(drift(env)).toEqual(["src/app.js"]);
  host.run("ballast verify T1");
  host.run("ballast start T2");
  host.write("src/list.js", "list");
  expect(drift(env)).toEqual([]);
});

test("without hooks or the store, drift is all that changed outside a task since the last note", () => {
  const env = hooked({}, { important: ["src/"] });
  expect(env.json(["session", "start"], agent).context).toContain("Next task: T1");
  env.write({ "src/early.js": "early", "build.sh": "unimportant" });
  expect(drift(env, agent)).toEqual(["src/early.js"]);
  env.json(["start", "T1"], agent);
  env.write({ "src/app.js": "T1" });
  expect(drift(env, agent)).toEqual(["src/early.js"]);
  env.json(["verify", "T1"], agent);
  expect(drift(env, agent)).toEqual(["src/early.js"]);
  env.json(["note", "An experiment"], agent);
  env.write({ "src/late.js": "late" });
  expect(drift(env)).toEqual(["src/late.js"]);
  expect(new Antigravity(env).prompt("hello").join()).toMatch(
    /Unrecorded work: 1 file.*src\/late\.js/,
  );
  expect(drift(env)).toEqual(["src/late.js"]);
});

test("session start delivers the lead's answers to an agent, and not to the lead", () => {
  const env = hooked();
  env.json(["block", "T1", "--reason", "Which folder?"], agent);
  env.json(["approve", env.json(["inbox"])[0].id, "--note", "Use the data folder"]);
  const told = (options) => env.json(["session", "start"], options).context.includes("data folder");
  expect([told(), told(agent), told(agent)]).toEqual([true, true, false]);
});
