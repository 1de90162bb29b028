// What an agent changes straight in the plan or the config, as the hooks of each host see it.

import { describe, expect, test } from "vitest";
import { dialects, hooked } from "../support/hooked.ts";

const sandbox = { agent: true };
const goalposts = (env) => env.json(["inbox"]).filter((request) => request.kind === "goalpost");

describe.each(dialects)("%s", (_, connect) => {
  function begun() {
    const env = hooked();
    const agent = connect(env);
    agent.prompt("Go on with the plan");
    agent.run("ballast start T1");
    return { env, agent };
  }

  test("a check that the agent edits proves nothing, and rejecting puts the old one back", () => {
    const { env, agent } = begun();
    const before = env.read("prd.json");
    agent.edit("prd.json", "grep -q T1", "grep -q app");
    expect(env.json(["plan", "history"])[0]).toMatchObject({ author: "agent" });
    expect(env.json(["next"], sandbox).task.check).toBe("grep -q T1 src/app.js");
    const [request] = goalposts(env);
    expect(request.reason).toBe(
      "The agent changed the check of task T1 (Store an entry): `grep -q T1 src/app.js` → `grep -q app src/app.js`",
    );
    env.json(["reject", String(request.id)]);
    expect(env.read("prd.json")).toBe(before);
  });

  test("the lead's edit between two calls is in force at once", () => {
    const { env, agent } = begun();
    env.write({ "prd.json": env.read("prd.json").replace("grep -q T1", "grep -q app") });
    agent.run("ballast verify T1");
    expect(env.json(["status"]).tasks[0].proof).toBe("proven");
    expect(goalposts(env)).toEqual([]);
  });

  test("a setting that slips in through the shell stays out of force", () => {
    const { env, agent } = begun();
    env.write({ "loosen.sh": `echo '{"max_attempts": 99}' > .p0g/config.json\n` });
    agent.run("sh loosen.sh");
    expect(env.json(["config", "max_attempts"], sandbox)).toBe(3);
    expect(env.json(["inbox"])).toHaveLength(1);
    env.json(["approve", String(goalposts(env)[0].id)]);
    expect(env.json(["config", "max_attempts"], sandbox)).toBe(99);
  });
});
