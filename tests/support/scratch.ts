import { onTestFinished } from "vitest";
import { Environment } from "./environment.ts";

/** An environment whose project holds `files`, removed when the running test ends. */
export function scratch(files = {}) {
  const environment = new Environment(files);
  onTestFinished(() => environment.dispose());
  return environment;
}

/** The app's window in `environment`, closed when the running test ends. */
export async function openWindow(environment, options = {}) {
  const { Window } = await import("./window.ts");
  const window = await Window.open(environment, options);
  onTestFinished(() => window.close());
  return window;
}
