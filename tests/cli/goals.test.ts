import { expect, test } from "vitest";
import { Antigravity } from "../support/host.ts";
import { scratch } from "../support/scratch.ts";

test("a goal needs no PRD, outlives its conversation, and is closed by the commands that it names", () => {
  const env = scratch();
  env.json(["init"]);
  const first = new Antigravity(env);
  first.prompt("/goal greet people");
  expect(first.write("greet.py", "").denied).toContain("plan is not ready");
  first.run('ballast goal create "Greet people"');
  first.run('ballast goal add --title "Choose the words"');
  first.run('ballast goal add --title "Say them" --check "sh greet.sh"');

  const second = new Antigravity(env);
  expect(second.prompt("Go on").join()).toContain("Goal g1 (Greet people): 0 of 2 done");
  expect(second.run("ballast task show g1.2").output).toMatch(/Goal\s+Greet people/);
  const handIn = (id) => second.run(`ballast start ${id}`).output.match(/run `(.*)`/)[1];
  expect(second.run(handIn("g1.1")).code).toBe(0);
  const verify = handIn("g1.2");
  expect(second.run(verify).code).toBe(1);
  expect(second.write("greet.py", "").denied).toBeUndefined();
  second.write("greet.sh", "echo hello\n");
  expect(second.run(verify).code).toBe(0);

  const [goal] = env.json(["goal", "status"]).goals;
  expect([goal.state, goal.stories.map((story) => story.proof)]).toEqual([
    "closed",
    ["claimed", "proven"],
  ]);
  expect(env.exists("prd.json")).toBe(false);
});
