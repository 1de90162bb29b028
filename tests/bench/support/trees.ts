// Writes a tree to back up: trees.ts KIND TARGET [FOLDER]. It is a process of its own because a
// parent that has held so many files takes milliseconds longer to start each command that it times.

import fs from "node:fs";
import path from "node:path";
import { Chance } from "../../support/chance.ts";

const [kind, target, original] = process.argv.slice(2);

function* filesIn(folder) {
  const entries = fs.readdirSync(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((it) => it.isFile()).map((it) => path.join(it.parentPath, it.name));
  for (const file of files.sort()) yield [path.relative(folder, file), fs.readFileSync(file)];
}

/** Lines that repeat within a file, as source does, so it shrinks to about a quarter. */
function* generatedFiles() {
  const chance = new Chance();
  const word = () => chance.below(36 ** (3 + chance.below(4))).toString(36);
  const words = Array.from({ length: 5000 }, word);
  for (let n = 0; n < 11_000; n++) {
    const own = Array.from({ length: 24 }, () => chance.pick(words));
    const line = () =>
      `\t${chance.pick(own)} = ${chance.pick(own)}(state, &${chance.pick(own)});\n`;
    const lines = Array.from({ length: 10 + Math.floor(chance.share() ** 4 * 2000) }, line);
    yield [`part${n % 7}/module${(n * 31) % 97}/file${n}.c`, lines.join("")];
  }
}

const source = () => (original ? filesIn(original) : generatedFiles());

function* tenth() {
  let at = 0;
  for (const file of source()) if (at++ % 10 === 0) yield file;
}

/** Each copy differs in every file, so that neither contender can share their content. */
function* tenfold() {
  for (const [name, content] of source()) {
    for (let copy = 0; copy < 10; copy++) {
      yield [
        `copy${copy}/${name}`,
        Buffer.concat([Buffer.from(content), Buffer.from(`${copy}\n`)]),
      ];
    }
  }
}

for (const [name, content] of { tree: source, tenth, tenfold }[kind]()) {
  fs.mkdirSync(path.dirname(path.join(target, name)), { recursive: true });
  fs.writeFileSync(path.join(target, name), content);
}
