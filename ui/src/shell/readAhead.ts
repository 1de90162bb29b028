// Once a project's first view is up, the others' code and data are fetched, so that no switch waits.

import { useEffect } from "react";
import {
  CONVERSATIONS_AT_ONCE,
  TURNS_AT_ONCE,
  useBackups,
  useConversations,
  useTurn,
  useTurns,
} from "../api/history";
import { cache } from "../api/hooks";
import { useBoard, useGraph, useLint, usePrd } from "../api/plan";
import { moment } from "../components/format";
import { panes, views } from "../views";

const DELAY = 600;

export function useReadAhead(root: string | null) {
  useEffect(() => {
    const timer = setTimeout(async () => {
      for (const { Screen } of Object.values(views)) await Screen.preload?.();
      for (const Pane of Object.values(panes)) await Pane.preload?.();
      // The first date to be formatted loads the locale's tables.
      moment(0);
      // What fails here is asked again, and shown, by the view that needs it.
      if (root) await readData(root).catch(() => {});
    }, DELAY);
    return () => clearTimeout(timer);
  }, [root]);
}

/** One after another, which leaves a core to the lead. */
async function readData(root: string) {
  await cache.prefetchQuery(usePrd.options(undefined, root));
  await cache.prefetchQuery(useLint.options(undefined, root));
  await cache.prefetchQuery(useBoard.options(undefined, root));
  await cache.prefetchQuery(useGraph.options({ query: {} }, root));
  await cache.fetchQuery(useBackups.options(undefined, root));

  const all = { filter: { search: "" }, most: CONVERSATIONS_AT_ONCE };
  const [latest] = (await cache.fetchQuery(useConversations.options(all, root))).items;
  if (!latest) return;
  const own = { filter: { conversation: latest.id, search: "" }, most: TURNS_AT_ONCE };
  const [turn] = (await cache.fetchQuery(useTurns.options(own, root))).items;
  if (turn) await cache.prefetchQuery(useTurn.options({ id: turn.id }, root));
}
