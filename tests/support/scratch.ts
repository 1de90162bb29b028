import { onTestFinished } from "vitest";
import { Environment } from "./environment.ts";

/** An environment whose project holds `files`, removed when the running test ends. */
export function scratch(files = {}) {
  const environment = new Environment(files);
  onTestFinished(() => environment.dispose());
  return environment;
}
