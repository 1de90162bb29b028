// Reading and writing through the cache. The watcher says what changed.

import {
  keepPreviousData,
  QueryClient,
  queryOptions,
  skipToken,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { announceError } from "../components/toast";
import { useNavigation } from "../shell/navigation";
import type { BallastError, Topic } from "./bindings";
import { type Args, call, type Name, type Result } from "./client";

declare module "@tanstack/react-query" {
  interface Register {
    defaultError: BallastError;
    queryMeta: { topics: Topic[] };
  }
}

export const cache = new QueryClient({
  defaultOptions: {
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Answers that Rust read while the window was starting. They hold until the first screen is up. */
export const firstAnswers = new Map<string, string>();

function firstAnswer(name: Name) {
  const text = firstAnswers.get(name);
  return text === undefined ? undefined : JSON.parse(text);
}

type Definition = {
  /** The answer does not depend on which project is open. */
  everywhere?: boolean;
  /** It depends on files that are not watched, so it is read again whenever it is shown. */
  volatile?: boolean;
};

type Options<T> = {
  root?: string;
  enabled?: boolean;
  /** Shows the last answer while one for new arguments loads. */
  keepPrevious?: boolean;
  /** For an answer that goes stale with time alone: after how long to ask again. */
  again?: (answer: T | undefined) => number | false;
};

/** Makes the hook of one command that reads. It is read again when one of `topics` changes. */
export function query<N extends Name>(
  name: N,
  topics: Topic[],
  { everywhere, volatile }: Definition = {},
) {
  const options = (args: Args<N>, project = useNavigation.getState().root, enabled = true) => {
    const root = everywhere ? null : project;
    return queryOptions<Result<N>>({
      queryKey: [root, name, args],
      queryFn: enabled ? () => call(name, args, { root }) : skipToken,
      meta: { topics },
      initialData: () => firstAnswer(name),
      ...(volatile && { staleTime: 0 }),
    });
  };
  function useResult(
    args: Args<N>,
    { root, enabled, keepPrevious, again }: Options<Result<N>> = {},
  ) {
    const open = useNavigation((state) => state.root);
    const placeholderData = keepPrevious ? keepPreviousData : undefined;
    return useQuery({
      ...options(args, root ?? open, enabled),
      placeholderData,
      refetchInterval: ({ state }) => again?.(state.data) ?? false,
    });
  }
  return Object.assign(useResult, { options });
}

/** Reads again what depends on `topics` in a project, or everything of it. */
export function refresh(root: string | null, topics?: Topic[], only?: Name[]) {
  return cache.invalidateQueries({
    predicate: ({ queryKey: [owner, name], meta }) =>
      (owner === root || owner === null) &&
      (!only || only.includes(name as Name)) &&
      (!topics || !!meta?.topics.some((topic) => topics.includes(topic))),
  });
}

/** Long enough for the frame that shows an edit to be painted. */
const PAINT_TIME = 80;
const postponed = new Map<string, Topic[]>();
let urgent = 0;

/** Like `refresh`, but after any urgent work, and then once for all the news that came meanwhile. */
export function refreshInTurn(root: string, topics: Topic[]) {
  if (urgent === 0) refresh(root, topics);
  else postponed.set(root, [...(postponed.get(root) ?? []), ...topics]);
}

/** For work that the lead is waiting to see. The watcher's echo of it would start its reads again. */
export async function urgently<T>(work: () => Promise<T>) {
  urgent++;
  try {
    return await work();
  } finally {
    setTimeout(() => {
      if (--urgent > 0) return;
      for (const [root, topics] of postponed) refresh(root, topics);
      postponed.clear();
    }, PAINT_TIME);
  }
}

export type ActionOptions<N extends Name> = {
  root?: string;
  /** What it changes, to read again at once; everything by default. The watcher finds the rest. */
  changes?: Topic[];
  onSuccess?: (result: Result<N>, args: Args<N>) => void;
  /** Replaces the toast. */
  onError?: (error: BallastError, args: Args<N>) => void;
};

/** One command that writes: `useAction("approve").mutate({ id, note })`. */
export function useAction<N extends Name>(name: N, options: ActionOptions<N> = {}) {
  const open = useNavigation((state) => state.root);
  const { root = open, changes, onSuccess, onError = announceError } = options;
  return useMutation<Result<N>, BallastError, Args<N>>({
    mutationFn: (args) => call(name, args, { root }),
    onSuccess: (result, args) => onSuccess?.(result, args),
    onError: (error, args) => onError(error, args),
    onSettled: () => void refresh(root, changes),
  });
}
