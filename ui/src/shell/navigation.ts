// Where the lead is: the project, the view, and what the detail pane shows.

import { create } from "zustand";
import type { ViewId } from "../views";

export type Detail = { kind: "task" | "feature"; id: string };

type Navigation = {
  /** The open project's folder; null on the welcome screen. */
  root: string | null;
  view: ViewId;
  /** What the view should bring forward: a request, a backup, a tab. Each view reads its own. */
  focus: string | null;
  detail: Detail | null;
};

export const useNavigation = create<Navigation>(() => ({
  root: null,
  view: "overview",
  focus: null,
  detail: null,
}));

export function showProject(root: string | null) {
  useNavigation.setState({ root, view: "overview", focus: null, detail: null });
}

export function showView(view: ViewId, focus: string | null = null) {
  useNavigation.setState({ view, focus, detail: null });
}

export const showTask = (id: string) => useNavigation.setState({ detail: { kind: "task", id } });
export const showFeature = (id: string) =>
  useNavigation.setState({ detail: { kind: "feature", id } });
export const closeDetail = () => useNavigation.setState({ detail: null });
