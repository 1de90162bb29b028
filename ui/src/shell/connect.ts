// Ties the window to Rust's events, and opens the first project.

import type { AppEvent } from "../api/bindings";
import { call, onEvent } from "../api/client";
import { firstAnswers, refresh, refreshInTurn } from "../api/hooks";
import { advance } from "../api/jobs";
import { announceError } from "../components/toast";
import { runShortcut } from "./actions";
import { showProject, showView, useNavigation } from "./navigation";

/** Opens the project that holds `folder`. */
export async function openProject(folder: string) {
  try {
    showProject(await call("open_project", { folder }));
    refresh(useNavigation.getState().root);
  } catch (error) {
    announceError(error);
  }
}

export async function chooseProject() {
  const folder = await call("choose_folder", { title: "Open a project" });
  if (folder) await openProject(folder);
}

function follow(event: AppEvent) {
  switch (event.kind) {
    case "changed":
      return refreshInTurn(event.root, event.topics);
    case "progress":
      return advance(event.job, event.step);
    case "open":
      return openProject(event.folder);
    case "show_inbox":
      return showView("inbox");
  }
}

export async function connect() {
  addEventListener("keydown", runShortcut);
  // The web view's own menu offers Back and Reload, which mean nothing here.
  addEventListener("contextmenu", (event) => {
    const editing = event.target instanceof Element && event.target.matches("input, textarea");
    if (!editing && getSelection()?.isCollapsed) event.preventDefault();
  });
  await call("first_screen", undefined).then(({ root, answers }) => {
    for (const [name, text] of Object.entries(answers)) firstAnswers.set(name, text);
    showProject(root);
  }, announceError);
}

/** Long enough for the first frame to reach the screen, since the rest runs on the same thread. */
const FIRST_FRAME = 250;

/** Call it once the first screen is rendered. */
export function finishOpening() {
  firstAnswers.clear();
  // The project's files are not watched, and proof and previews depend on them: the lead may have edited some.
  addEventListener("focus", () =>
    refresh(useNavigation.getState().root, ["tasks", "setup", "backups"]),
  );
  onEvent(follow).then(() => setTimeout(() => call("finish_opening", undefined), FIRST_FRAME));
}
