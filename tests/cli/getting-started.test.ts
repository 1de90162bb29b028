// The terminal commands of the first page that a newcomer reads.

import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { repository } from "../support/environment.ts";
import { scratch } from "../support/scratch.ts";

test("getting started ends with a proven task and a plan that lints clean", () => {
  const page = fs.readFileSync(path.join(repository, "docs/getting-started.md"), "utf8");
  const blocks = [...page.matchAll(/```sh\n(ballast [^`]*)```/g)].map(([, block]) => block);
  const env = scratch({ "README.md": "# Greeter\n" });
  // It installs the program that the page's commands call.
  env.json(["init"]);
  expect(env.run("sh", ["-ec", blocks.join("")])).toMatchObject({ code: 0 });
  expect(env.json(["status"]).tasks).toMatchObject([{ proof: "proven", flags: [] }]);
  expect(env.json(["lint"]).problems).toEqual([]);
});
