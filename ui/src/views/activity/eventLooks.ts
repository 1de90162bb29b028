import {
  CircleDot,
  FileText,
  FlaskConical,
  History,
  Inbox,
  type LucideIcon,
  NotebookPen,
  PlugZap,
  Settings2,
  Undo2,
} from "lucide-react";
import type { EventKind } from "../../api/bindings";

export const eventIcons: Record<EventKind, LucideIcon> = {
  setup: PlugZap,
  plan: FileText,
  config: Settings2,
  task: CircleDot,
  check: FlaskConical,
  note: NotebookPen,
  request: Inbox,
  backup: History,
  restore: Undo2,
};
