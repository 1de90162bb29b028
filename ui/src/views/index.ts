// The views of the sidebar, in order, and the detail panes that open over any of them.

import {
  Activity,
  Columns3,
  FileText,
  Goal,
  History,
  Inbox,
  LayoutDashboard,
  type LucideIcon,
  Play,
  Settings2,
  Workflow,
} from "lucide-react";
import type { ComponentType } from "react";
import { deferred } from "../shell/deferred";
import type { Detail } from "../shell/navigation";
import { Overview } from "./overview/Overview";

type Screen<Props = object> = ComponentType<Props> & { preload?: () => Promise<void> };

export type View = {
  title: string;
  icon: LucideIcon;
  /** `g`, then this key, goes to it. */
  key: string;
  /** Its heading in the sidebar. */
  group?: string;
  /** It shows what the store holds, so it asks for `ballast init` first. */
  needsStore?: boolean;
  Screen: Screen;
};

const table = {
  overview: { title: "Overview", icon: LayoutDashboard, key: "o", Screen: Overview },
  inbox: {
    title: "Inbox",
    icon: Inbox,
    key: "i",
    Screen: deferred(async () => (await import("./inbox/Inbox")).Inbox),
  },
  prd: {
    title: "PRD",
    icon: FileText,
    key: "p",
    group: "Plan",
    Screen: deferred(async () => (await import("./prd/Prd")).Prd),
  },
  board: {
    title: "Board",
    icon: Columns3,
    key: "b",
    group: "Plan",
    Screen: deferred(async () => (await import("./board/Board")).Board),
  },
  graph: {
    title: "Graph",
    icon: Workflow,
    key: "g",
    group: "Plan",
    Screen: deferred(async () => (await import("./graph/Graph")).Graph),
  },
  goals: {
    title: "Goals",
    icon: Goal,
    key: "l",
    group: "Plan",
    needsStore: true,
    Screen: deferred(async () => (await import("./goals/Goals")).Goals),
  },
  runner: {
    title: "Runner",
    icon: Play,
    key: "r",
    group: "Project",
    needsStore: true,
    Screen: deferred(async () => (await import("./runner/Runner")).Runner),
  },
  backups: {
    title: "Backups",
    icon: History,
    key: "k",
    group: "Project",
    needsStore: true,
    Screen: deferred(async () => (await import("./backups/Backups")).Backups),
  },
  activity: {
    title: "Activity",
    icon: Activity,
    key: "a",
    group: "Project",
    needsStore: true,
    Screen: deferred(async () => (await import("./activity/Activity")).Activity),
  },
  setup: {
    title: "Setup",
    icon: Settings2,
    key: "s",
    group: "Project",
    Screen: deferred(async () => (await import("./setup/Setup")).Setup),
  },
} satisfies Record<string, View>;

export type ViewId = keyof typeof table;
export const views: Record<ViewId, View> = table;
export const viewIds = Object.keys(table) as ViewId[];

export const panes: Record<Detail["kind"], Screen<{ id: string }>> = {
  task: deferred(async () => (await import("./task/TaskPane")).TaskPane),
  feature: deferred(async () => (await import("./task/FeaturePane")).FeaturePane),
};
