// Long work, with progress and cancel. A job outlives the view that started it.

import { create } from "zustand";
import { announceError } from "../components/toast";
import { useNavigation } from "../shell/navigation";
import type { BallastError, ProgressStep } from "./bindings";
import { type Args, call, type Name } from "./client";
import { type ActionOptions, refresh } from "./hooks";

type State = {
  running: boolean;
  output: string;
  count?: { label: string; done: number; total: number };
};
export type Job = State & { cancel: () => void };

const OUTPUT_KEPT = 100_000;
const idle: State = { running: false, output: "" };
const useJobs = create<Record<string, State>>(() => ({}));

function update(job: string, change: (state: State) => Partial<State>) {
  useJobs.setState(({ [job]: state = idle }) => ({ [job]: { ...state, ...change(state) } }));
}

export function advance(job: string, step: ProgressStep) {
  update(job, ({ output }) =>
    step.kind === "count" ? { count: step } : { output: (output + step.text).slice(-OUTPUT_KEPT) },
  );
}

/** A command that reports progress. `subject` tells apart jobs of one command, such as two tasks' checks. */
export function useJob<N extends Name>(
  name: N,
  options: ActionOptions<N> & { subject?: string } = {},
) {
  const open = useNavigation((state) => state.root);
  const { root = open, subject, changes, onSuccess, onError = announceError } = options;
  const job = JSON.stringify([root, name, subject]);
  const state = useJobs((jobs) => jobs[job] ?? idle);

  async function start(args: Args<N>) {
    if (useJobs.getState()[job]?.running) return;
    update(job, () => ({ running: true, output: "", count: undefined }));
    await call(name, args, { root, job }).then(
      (result) => onSuccess?.(result, args),
      (error: BallastError) => onError(error, args),
    );
    update(job, () => ({ running: false }));
    refresh(root, changes);
  }

  return { ...state, start, cancel: () => void call("cancel", { job }) };
}
