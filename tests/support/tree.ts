import fs from "node:fs";
import path from "node:path";

/** Everything under `folder`, to compare byte for byte: a file's bytes as Latin-1, a folder as null. */
export function readTree(folder) {
  const names = fs.readdirSync(folder, { recursive: true, encoding: "utf8" }).sort();
  return Object.fromEntries(
    names.map((name) => {
      const file = path.join(folder, name);
      const content = fs.statSync(file).isDirectory() ? null : fs.readFileSync(file, "latin1");
      return [name.replaceAll(path.sep, "/"), content];
    }),
  );
}
