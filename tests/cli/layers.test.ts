// A module of `core` uses only those below it, and nothing in `core` prints.

import fs from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { repository } from "../support/environment.ts";

const source = path.join(repository, "core/src");
const read = (file) => fs.readFileSync(path.join(source, file), "utf8");

const order = [
  ...read("lib.rs")
    .split("in this list:")[1]
    .matchAll(/`(\w+)`/g),
].map(([, name]) => name);

/** Each file's code, without its tests. */
const files = fs
  .readdirSync(source, { recursive: true })
  .filter((file) => file.endsWith(".rs") && file.includes(path.sep) && !/\btests\b/.test(file))
  .map((file) => ({ file, code: read(file).split(/#\[cfg\(test\)\]\nmod tests \{/)[0] }));

/** The first names after `crate::`, in a path or at the top of a braced list. */
function usedModules(code) {
  const lists = [...code.matchAll(/\bcrate::\{([^;]*)\};/g)].flatMap(([, list]) => {
    let flat = list;
    while (flat.includes("{")) flat = flat.replace(/\{[^{}]*\}/g, "");
    return flat.split(",").map((item) => item.trim().split("::")[0]);
  });
  return [...lists, ...[...code.matchAll(/\bcrate::(\w+)/g)].map(([, name]) => name)];
}

test("the list in lib.rs names every module", () => {
  expect(order.toSorted()).toEqual(fs.readdirSync(source).filter((name) => name !== "lib.rs"));
});

test("a module uses only those below it", () => {
  const upward = files.flatMap(({ file, code }) => {
    const above = order.slice(0, order.indexOf(file.split(path.sep)[0]));
    return usedModules(code).flatMap((name) => (above.includes(name) ? `${file}: ${name}` : []));
  });
  expect(upward).toEqual([]);
});

test("nothing in core prints", () => {
  const printing = files.filter(({ code }) => /\be?print(ln)?!\(/.test(code));
  expect(printing.map(({ file }) => file)).toEqual([]);
});
