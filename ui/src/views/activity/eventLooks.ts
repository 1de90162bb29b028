import {
  CircleDot,
  FileText,
  FlaskConical,
  History,
  Inbox,
  type LucideIcon,
  MessageSquare,
  NotebookPen,
  PlugZap,
  Settings2,
  ShieldCheck,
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
  turn: MessageSquare,
  gate: ShieldCheck,
};
