// A scratch machine for one test or benchmark: a home, a store and a project, with spaces in
// their names, and the real binaries.

import { spawn, spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

export const repository = path.resolve(import.meta.dirname, "../..");

const target = process.env.CARGO_TARGET_DIR ?? path.join(repository, "target");
const built = (name) =>
  path.join(target, "debug", process.platform === "win32" ? `${name}.exe` : name);
export const cliBinary = path.resolve(process.env.BALLAST_BIN ?? built("ballast"));
export const appBinary = path.resolve(process.env.BALLAST_APP ?? built("ballast-app"));

/** A path in the sample data beside the checkout, or undefined where that is missing. */
export function shared(relative) {
  const file = path.join(repository, "../shared", relative);
  return fs.existsSync(file) ? file : undefined;
}

/** Variables that would let the real machine show through. */
const inherited = /^(ANTIGRAVITY_|CLAUDE|BALLAST_|XDG_|GIT_)/;

export class Environment {
  root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "ballast ")));
  home = path.join(this.root, "my home");
  store = path.join(this.home, "ballast store");
  project = path.join(this.home, "my project");

  /** What the lead's terminal, the hooks and the app are started with. */
  variables = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name))),
    HOME: this.home,
    USERPROFILE: this.home,
    BALLAST_HOME: this.store,
    PATH: [path.join(this.home, ".local/bin"), process.env.PATH].join(path.delimiter),
    TZ: "UTC",
    NO_COLOR: "1",
    GIT_CONFIG_NOSYSTEM: "1",
  };

  constructor(files = {}) {
    fs.mkdirSync(this.project, { recursive: true });
    fs.writeFileSync(path.join(this.root, "sandbox wall"), "");
    this.write(files);
  }

  /** What the agent's commands are started with. Its store lies below a file, so not even root reaches it. */
  get agentVariables() {
    const unreachable = path.join(this.root, "sandbox wall", "store");
    return { ...this.variables, ANTIGRAVITY_AGENT: "1", BALLAST_HOME: unreachable };
  }

  path(relative) {
    return path.resolve(this.project, relative);
  }

  /** Writes `{ path: content }`. Content that is neither text nor bytes is written as JSON. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const raw = typeof content === "string" || content instanceof Uint8Array;
      fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
      fs.writeFileSync(this.path(name), raw ? content : `${JSON.stringify(content, null, 2)}\n`);
    }
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  readJson(name) {
    return JSON.parse(this.read(name));
  }

  exists(name) {
    return fs.existsSync(this.path(name));
  }

  remove(name) {
    fs.rmSync(this.path(name), { recursive: true, force: true });
  }

  #options({ agent = false, cwd = ".", env = {} }) {
    const variables = agent ? this.agentVariables : this.variables;
    return { cwd: this.path(cwd), env: { ...variables, ...env } };
  }

  /** Runs a program to its end. Options: `agent`, `cwd`, `env`, `input`. */
  run(program, args, options = {}) {
    const { error, status, stdout, stderr } = spawnSync(program, args, {
      ...this.#options(options),
      input: options.input,
      encoding: "utf8",
      maxBuffer: 1 << 28,
    });
    if (error && error.code !== "EPIPE") throw error;
    return { code: status, stdout, stderr };
  }

  /** Runs `ballast` as the lead, or with `{ agent: true }` as the sandboxed agent. */
  ballast(args, options = {}) {
    return this.run(cliBinary, args, options);
  }

  /** Starts `ballast` and returns the child process. */
  start(args, options = {}) {
    return spawn(cliBinary, args, this.#options(options));
  }

  /** Runs `ballast --json`, demands exit code `options.code` (0 by default) and returns the value. */
  json(args, options = {}) {
    const result = this.ballast(["--json", ...args], options);
    return JSON.parse(demand(result, options.code ?? 0, `ballast ${args.join(" ")}`));
  }

  git(...args) {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
    return demand(this.run("git", [...identity, ...args]), 0, `git ${args.join(" ")}`);
  }

  dispose() {
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}

function demand({ code, stdout, stderr }, wanted, command) {
  if (code !== wanted) throw new Error(`${command} exited ${code}:\n${stdout}${stderr}`);
  return stdout;
}
