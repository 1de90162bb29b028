// Calls into Rust, typed by the generated table of commands.

import { invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import { useNavigation } from "../shell/navigation";
import type { AppEvent, BallastError, Commands } from "./bindings";

export type Name = keyof Commands;
export type Args<N extends Name> = Commands[N]["args"];
export type Result<N extends Name> = Commands[N]["result"];

/** `root` is the project to act on, the open one by default. `job` names long work. */
export type Target = { root?: string | null; job?: string };

export async function call<N extends Name>(name: N, args: Args<N>, target: Target = {}) {
  const { root = useNavigation.getState().root, job } = target;
  try {
    return await invoke<Result<N>>("call", { name, args: args ?? {}, root, job });
  } catch (thrown) {
    throw asError(thrown);
  }
}

export function onEvent(handle: (event: AppEvent) => void) {
  return listen<AppEvent>("ballast", (event) => handle(event.payload));
}

export function asError(thrown: unknown): BallastError {
  if (thrown instanceof Object && "code" in thrown && "hint" in thrown)
    return thrown as BallastError;
  return { code: "invalid", message: String(thrown), hint: null };
}
