import { expect, test } from "vitest";
import { scratch } from "../support/scratch.ts";

/** The help of `command` and of every command below it, as `[words, help]`. */
function helps(env, command = []) {
  const { stdout } = env.ballast([...command, "--help"]);
  const listed = stdout.match(/^Commands:\n((?: .*\n)+)/m)?.[1].match(/(?<=^ {2})[\w-]+/gm) ?? [];
  const below = listed.filter((name) => name !== "help");
  return [
    [["ballast", ...command].join(" "), stdout],
    ...below.flatMap((name) => helps(env, [...command, name])),
  ];
}

test("every command's help has an example of that command, with options that exist", () => {
  const all = helps(scratch());
  expect(all.map(([command]) => command)).toContain("ballast mcp sync");
  for (const [command, help] of all) {
    const examples = help.split(/^Examples?:\n/m)[1] ?? "";
    expect.soft(examples.replace(/ -C \S+/g, ""), command).toContain(command);
    for (const line of examples.match(/ballast .*/g) ?? []) {
      const words = line.replace(/"[^"]*"|'[^']*'| -C \S+| (?:[|#]|-- ).*/g, "");
      const [, own] = all.findLast(([name]) => `${words} `.startsWith(`${name} `));
      for (const option of words.match(/(?<= )--[\w-]+/g) ?? [])
        expect.soft(own, line).toContain(option);
    }
  }
});

test.each(["bash", "zsh", "fish", "powershell", "elvish"])(
  "there are completions for %s",
  (shell) => {
    expect(scratch().ballast(["completions", shell])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/uninstall.*dry-run/s),
    });
  },
);

test.skipIf(process.platform === "win32").each([
  ["ballast doc", "doctor"],
  ["ballast mcp sync --ap", "--apply"],
  ["ballast init --host cl", "claude"],
])("bash completes `%s`", (typed, wanted) => {
  const env = scratch();
  env.write({ script: env.ballast(["completions", "bash"]).stdout });
  const press = `. ./script; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _ballast "$1" "\${@: -1}" "\${@: -2:1}"; echo $COMPREPLY`;
  expect(env.run("bash", ["-c", press, "bash", ...typed.split(" ")]).stdout.trim()).toBe(wanted);
});

test("a near miss is not guessed at, and gets a suggestion", () => {
  expect(scratch().ballast(["doct"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("doctor"),
  });
});
