// Eight agents, the app and a writer that knows nothing of Ballast's lock, on one project at once.

import { spawn } from "node:child_process";
import path from "node:path";
import { expect, test } from "vitest";
import { finished, rounds, timeFor } from "../support/chance.ts";
import { repository } from "../support/environment.ts";
import { openWindow, scratch } from "../support/scratch.ts";

const AGENTS = 8;
const EACH = Math.ceil(rounds(16) / AGENTS);
const ids = Array.from({ length: AGENTS * EACH }, (_, index) => String(index + 1));

const JQ_WRITER = `until [ -e ../enough ]; do
  jq '.counter += 1' prd.json >../next.json && mv ../next.json prd.json || exit 1
done`;

test("nothing that was acknowledged is lost", { timeout: 2 * timeFor(ids.length) }, async () => {
  const env = scratch({
    "prd.json": {
      project: { name: "Crowd", status: "ready_for_execution" },
      tasks: ids.map((id) => ({
        id,
        description: `Part ${id}`,
        passes: false,
        verification_cmd: `sh src/${id}.sh`,
      })),
    },
    "src/0.sh": "echo 0\n",
  });
  env.json(["init"]);
  const window = await openWindow(env);
  await window.sees("Crowd");

  const writer = finished(spawn("sh", ["-c", JQ_WRITER], { cwd: env.project }));
  const { project, home, variables, agentVariables } = env;
  const machine = JSON.stringify({ project, home, variables, agentVariables });
  const worker = ["--import", "tsx", path.join(repository, "tests/support/worker.ts"), machine];
  const agents = await Promise.all(
    Array.from({ length: AGENTS }, (_, agent) => {
      const tasks = ids.slice(agent * EACH, (agent + 1) * EACH);
      return finished(spawn(process.execPath, [...worker, ...tasks], { cwd: repository }));
    }),
  ).finally(() => env.write({ "../enough": "" }));
  expect(await writer).toMatchObject({ code: 0 });
  for (const agent of agents) expect(agent).toMatchObject({ code: 0, stderr: "" });

  const log = env.json(["log", "--limit", "1000000"]);
  const logged = (pattern) =>
    log.flatMap(({ summary }) => summary.match(pattern)?.[1] ?? []).sort();
  expect(logged(/noted: lesson-(\d+)$/)).toEqual(ids.toSorted());
  expect(logged(/^Task (\d+) .* passed: /)).toEqual(ids.toSorted());
  expect(env.read("progress.txt").match(/\[DONE\]/g)).toHaveLength(ids.length);
  expect(env.readJson("prd.json").counter).toBeGreaterThan(0);
  expect(env.json(["inbox"])).toEqual([]);
  expect(env.json(["backup", "verify"]).ok).toBe(true);

  // jq may have written an old copy over a mark. That task is offered again, never taken for done.
  for (const { id } of env.readJson("prd.json").tasks.filter(({ passes }) => !passes)) {
    expect(env.json(["next"]).task.id).toBe(id);
    env.json(["verify", id]);
  }
  await window.sees(`${ids.length} of ${ids.length}`);
});
