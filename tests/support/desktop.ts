// A display and a session bus of one's own. Each picks its own address, so any number run at once.

import { spawn } from "node:child_process";
import { once } from "node:events";

export const SCREEN = { width: 1440, height: 900 };

const running = new Set();

function kill(child) {
  running.delete(child);
  try {
    process.kill(-child.pid);
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

// They have process groups of their own, which an interrupted run would leave behind.
process.on("exit", () => running.forEach(kill));
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(130));

export class Desktop {
  #children = [];

  /** With `frames`, a folder, the screen's pixels are kept in a file there. */
  static async start(variables, { frames } = {}) {
    const desktop = new Desktop();
    /** What a program on this desktop is started with. */
    desktop.variables = {
      ...variables,
      GDK_BACKEND: "x11",
      NO_AT_BRIDGE: "1",
      GTK_USE_PORTAL: "0",
    };
    try {
      const screen = [
        "-screen",
        "0",
        `${SCREEN.width}x${SCREEN.height}x24`,
        ...(frames ? ["-fbdir", frames] : []),
      ];
      const display = await desktop.#serve("Xvfb", [
        "-displayfd",
        "1",
        "-nolisten",
        "tcp",
        "-noreset",
        ...screen,
      ]);
      desktop.variables.DISPLAY = `:${display}`;
      desktop.variables.DBUS_SESSION_BUS_ADDRESS = await desktop.#serve("dbus-daemon", [
        "--session",
        "--nofork",
        "--print-address",
      ]);
    } catch (error) {
      await desktop.close();
      throw error;
    }
    return desktop;
  }

  /** Starts a program in a process group of its own, whose id is the child's. */
  async launch(program, args, stdout = "ignore") {
    const child = spawn(program, args, {
      env: this.variables,
      detached: true,
      stdio: ["ignore", stdout, "ignore"],
    });
    await once(child, "spawn");
    this.#children.push(child);
    running.add(child);
    return child;
  }

  /** Starts a program that prints a line once it is ready, and gives that line. */
  async #serve(program, args) {
    const child = await this.launch(program, args, "pipe");
    const [line] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
    if (child.exitCode !== null) throw new Error(`${program} exited with ${child.exitCode}`);
    return String(line).trim();
  }

  /** Gives a function that returns all that has been sent on the session bus from now on. */
  async listen() {
    const monitor = await this.launch("dbus-monitor", ["--session"], "pipe");
    let heard = "";
    monitor.stdout.on("data", (text) => (heard += text));
    await once(monitor.stdout, "data");
    return () => heard;
  }

  /** Ends a program and all that it started. */
  async stop(child) {
    if (!running.has(child)) return;
    const ended = child.exitCode === null && child.signalCode === null && once(child, "exit");
    kill(child);
    await ended;
  }

  async close() {
    for (const child of this.#children.splice(0).reverse()) await this.stop(child);
  }
}
