// The actions that are on offer in every view.

import {
  Command,
  FilePlus,
  FolderOpen,
  House,
  Keyboard,
  PanelRightClose,
  Search,
} from "lucide-react";
import { viewIds, views } from "../views";
import { startNewPlan } from "../views/welcome/NewPlan";
import { type Action, useActions } from "./actions";
import { chooseProject } from "./connect";
import { closeDetail, showProject, showView, useNavigation } from "./navigation";
import { openPalette } from "./Palette";
import { showShortcuts } from "./Shortcuts";
import { setTheme, themes } from "./theme";

const group = "Ballast";

const always: Action[] = [
  { title: "Open a folder…", icon: FolderOpen, keys: "mod+o", group, run: chooseProject },
  { title: "Start a new plan…", icon: FilePlus, group, run: startNewPlan },
  ...themes.map(({ value, label, icon }) => ({
    title: `Theme: ${label}`,
    icon,
    group,
    run: () => setTheme(value),
  })),
  { title: "Search and commands", icon: Command, keys: "mod+k", group, run: openPalette },
  { title: "Show all shortcuts", icon: Keyboard, keys: "?", group, run: showShortcuts },
];

const inProject = (): Action[] => [
  ...viewIds.map((id) => {
    const { title, icon, key } = views[id];
    return { title, icon, keys: `g ${key}`, group: "Go to", run: () => showView(id) };
  }),
  { title: "Search this view", icon: Search, keys: "/", group, run: focusSearch },
  {
    title: "Close the detail pane",
    icon: PanelRightClose,
    keys: "escape",
    group,
    run: closeDetail,
  },
  { title: "Welcome screen", icon: House, group, run: () => showProject(null) },
];

function focusSearch() {
  const search = document.querySelector<HTMLElement>("main input[type=search]");
  if (search) search.focus();
  else openPalette();
}

export function useShellActions() {
  const open = useNavigation((state) => state.root !== null);
  useActions(open ? [...inProject(), ...always] : always);
}
