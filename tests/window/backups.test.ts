import fs from "node:fs";
import { expect, test } from "vitest";
import { openWindow } from "../support/scratch.ts";
import { agentIn, proveTotal, RIGHT_TOTAL, shop, total } from "../support/shop.ts";
import { Key } from "../support/window.ts";

const timeline = '[aria-label="Timeline"]';

async function backupsOf(env) {
  const window = await openWindow(env);
  await window.show("Backups");
  return window;
}

test("the timeline follows an agent, by task and turn, and shows what each step changed", async () => {
  const env = shop();
  const window = await backupsOf(env);
  await window.sees("At setup", timeline);

  proveTotal(agentIn(env));
  await window.sees("Task 1 · Add up the basket", timeline);
  await window.sees("Turn 1", timeline);
  expect(await window.text(".backup-head h2")).toContain("At setup");

  await window.click("Compare", "main");
  await window.sees("prices.reduce", ".backup-changes");
  await window.fill("Search backups", "basket");
  await window.seesNo("At setup", timeline);
});

test("a restore changes only what is ticked, and can be undone", async () => {
  const env = shop();
  env.write({
    "src/total.mjs": RIGHT_TOTAL,
    "README.md": "# Mine\n",
    "notes.md": "new\n",
    ".env": "TILL_KEY=new\n",
  });
  const window = await backupsOf(env);
  await window.click("Restore…");
  await window.control("Restore 3 files");
  await window.sees("Stays unless ticked", ".modal");

  await window.click("All");
  await window.sees("Restore 0 files", ".modal");
  expect(await (await window.find(".modal [type=submit]")).isEnabled()).toBe(false);
  for (const path of ["src/total.mjs", "notes.md", ".env"]) await window.click(path);
  await window.click("Restore 3 files");
  await window.sees("Put back 3 files.");
  expect(env.read("src/total.mjs")).toBe(total("0"));
  expect(env.read(".env")).toBe("TILL_KEY=open-sesame\n");
  expect(env.read("README.md")).toBe("# Mine\n");
  expect(env.exists("notes.md")).toBe(false);

  await window.click("Undo", ".toast");
  await window.sees("The restore is undone.");
  expect(env.read("src/total.mjs")).toBe(RIGHT_TOTAL);
  expect(env.read("notes.md")).toBe("new\n");
});

test("the file tree shows a file as it was, masks a private one, and restores one file", async () => {
  const env = shop();
  env.write({ "src/total.mjs": RIGHT_TOTAL, "README.md": "# Mine\n" });
  const window = await backupsOf(env);
  await window.click("Files", "main");
  await window.click(".env", ".backup-files");
  await window.sees("TILL_KEY", ".lines");
  expect(await window.text()).not.toContain("open-sesame");
  await window.click("Show its values");
  await window.sees("open-sesame", ".lines");

  await window.click("src", ".backup-files");
  await window.sees("total.mjs", ".backup-files");
  await window.type(Key.ARROW_DOWN);
  await window.sees("(prices) => 0", ".lines");
  await window.click("Restore this file…");
  await window.click("Restore 1 file");
  await window.sees("Put back 1 file.");
  expect(env.read("src/total.mjs")).toBe(total("0"));
  expect(env.read("README.md")).toBe("# Mine\n");
});

test("a named backup is taken and deleted, and storage shows use, health and what is left out", async () => {
  const env = shop({ "build/out.js": "" });
  const window = await backupsOf(env);
  await window.click("Back up now");
  await window.fill("Name", `Before the rewrite${Key.ENTER}`);
  await window.sees("Before the rewrite", ".backup-head");

  await window.click("Storage");
  await window.sees("2 backups", '[aria-label="Disk use"]');
  await window.sees("build/", '[aria-label="Left out"]');
  await window.click("Verify");
  await window.sees("All is intact: 2 backups.");

  await window.click("Timeline");
  await window.click("More for this backup");
  await window.click("Delete…");
  await window.click("Delete");
  await window.seesNo("Before the rewrite", timeline);
  expect(env.json(["backup", "list"])).toHaveLength(1);
});

test("a project whose folder was deleted is brought back whole", async () => {
  const env = shop();
  fs.rmSync(env.project, { recursive: true });
  const window = await openWindow(env);
  await window.sees("This project's folder is gone.");
  await window.click("Open backups");
  await window.click("Restore…");
  await window.click(" files");
  await window.sees("Put back");
  expect(env.read("src/total.mjs")).toBe(total("0"));
  await window.show("Overview");
  await window.sees("0 of 3 tasks proven");
});
