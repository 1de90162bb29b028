import { expect, test } from "vitest";
import { eventually } from "../support/eventually.ts";
import { hung, installAgent, launches } from "../support/headless.ts";
import { Antigravity } from "../support/host.ts";
import { openWindow, scratch } from "../support/scratch.ts";
import { shop } from "../support/shop.ts";

const headline = '[aria-label="The run"]';

/** The first three phases, by the commands that their skills give. */
function plan(env) {
  const agent = new Antigravity(env);
  const phase = () => env.json(["status"]).phase;
  const follow = (skill, commands, reached) => {
    agent.prompt(`/${skill}`);
    for (const command of commands) expect(agent.run(command)).toMatchObject({ code: 0 });
    expect([agent.stop(), phase()]).toEqual([undefined, reached]);
  };
  expect(phase()).toBe("needs_context");
  const vision = 'ballast plan vision --name Greeter --pitch "Greets people" --problem "Silence"';
  follow("p0g-context", [vision], "needs_features");
  follow("p0g-features", ["ballast feature add --title Greetings --moscow must"], "needs_tasks");
  const tasks = ["Say hello", "Say it loudly", "Say it in French", "Say goodbye"].map(
    (title, at) =>
      `ballast task add --title "${title}" --feature 1 --check "sh ${at + 1}.sh" ${at === 3 ? "--depends-on 3" : ""}`,
  );
  follow("p0g-tasks", [...tasks, "ballast lint"], "ready_for_execution");
}

/** Task 1's first agent lies, task 2's hangs, and task 3 fails until the lead explains it. */
function troubled({ agent, task, attempt, prompt, hang }) {
  if (!task) return agent.run("ballast verify --all");
  agent.run(`ballast start ${task}`);
  if (task === "1" && attempt === 1)
    return agent.edit("prd.json", '"passes": false', '"passes": true');
  if (task === "2" && attempt === 1) return hang();
  const right = task !== "3" || prompt.includes("It is bonjour");
  agent.write(`${task}.sh`, right ? "exit 0\n" : `echo "got hola ${attempt}"; exit 1\n`);
  agent.run(`ballast verify ${task}`);
}

test("an empty folder goes through all four phases, past a lie, a hang and a block", async () => {
  const env = scratch();
  env.json(["init"]);
  plan(env);
  installAgent(env, troubled);
  const window = await openWindow(env);
  await window.show("Runner");
  await window.click("Run", "main");
  await window.fill("Minutes for one agent", "0.4");
  await window.click("Start");

  await window.sees("The agent marked the task as passed, and never ran");
  const { lives } = await hung(env);
  await window.sees("$ ballast start 2", '[aria-label="The agent\'s steps"]');
  await eventually(() => !lives(), undefined, 120_000);
  await window.sees("still at work after 24s");

  await eventually(() => env.json(["run", "status"]).stage === "waiting", undefined, 120_000);
  await window.sees("Its changes were rolled back");
  expect(env.exists("3.sh")).toBe(false);
  await window.click("Open inbox");
  await window.sees("got hola 3");
  await window.fill("Note for the agent", "It is bonjour");
  await window.click("Approve");

  await window.show("Runner");
  await window.sees("The run ended with 4 of 4 tasks done.", headline);
  expect(
    launches(env)
      .map(({ task }) => task ?? "all")
      .join(" "),
  ).toBe("1 1 2 2 3 3 3 all 3 4 all");
  const { phase, tasks } = env.json(["status"]);
  expect([phase, tasks.map((task) => task.proof)]).toEqual(["completed", Array(4).fill("proven")]);
}, 400_000);

test("Pause, Resume and Stop reach a runner that was started in a terminal", async () => {
  const env = shop();
  installAgent(env, ({ hang }) => hang());
  const runner = env.start(["run"]);
  const window = await openWindow(env);
  const first = await hung(env);
  await window.show("Runner");
  await window.click("Pause");
  await window.sees("Pauses before the next agent", headline);
  process.kill(first.pid, "SIGKILL");
  await window.sees("The runner is paused.", headline);
  expect(launches(env)).toHaveLength(1);

  await window.click("Resume");
  const second = await hung(env);
  await window.click("Stop");
  await window.sees("The lead stopped it.", headline);
  await eventually(() => runner.exitCode === 1);
  expect(second.lives()).toBe(false);
  await window.control("Run", "main");
});

test("a goal is made in the window, follows the agent's work, and can be dropped", async () => {
  const env = shop();
  const window = await openWindow(env);
  await window.show("Goals");
  await window.click("New goal");
  await window.fill("Goal", "No <b>crash</b>");
  await window.fill("Story 1", "Find the cause");
  await window.fill("Story 2", "Mend it");
  await window.fill("Story 2's check", "node 'tests");
  await window.click("Create");
  await window.sees("not valid shell", ".modal");
  await window.fill("Story 2's check", "node tests/total.mjs");
  await window.click("Create");
  await window.sees("No <b>crash</b>", "main");

  env.json(["goal", "verify", "g1.1", "--evidence", "It divides by zero"], { agent: true });
  await window.sees("It divides by zero", "main");
  await window.click("Change story g1.2");
  await window.fill("Story", "Guard the division");
  await window.click("Save");
  await window.sees("Guard the division", "main");
  await window.click("Drop");
  await window.fill("Why", "It was not a bug");
  await window.click("Drop goal");
  await window.sees("Dropped", "main");
});

test("the welcome screen makes a sample and opens it", async () => {
  const env = scratch();
  const window = await openWindow(env, { args: [] });
  await window.click("Try a sample");
  await window.sees("Skip rows that were imported before");
  await window.show("Goals");
  await window.sees("No cent is lost");
  expect(env.exists("../Ballast sample/prd.json")).toBe(true);
});
