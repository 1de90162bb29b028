import {
  Archive,
  Bookmark,
  CircleCheck,
  CirclePlay,
  Clock,
  GitCommitVertical,
  Layers,
  LifeBuoy,
  PlugZap,
  TriangleAlert,
  Undo2,
} from "lucide-react";
import type { Backup, BackupCause } from "../../api/bindings";
import type { Look } from "../../components/Badge";

const causeLooks: Record<BackupCause, Look> = {
  init: { label: "At setup", icon: PlugZap, tone: "accent" },
  before_step: { label: "Before a step", icon: GitCommitVertical, tone: "neutral" },
  after_step: { label: "After a step", icon: GitCommitVertical, tone: "neutral" },
  task_start: { label: "Before the task", icon: CirclePlay, tone: "accent" },
  task_end: { label: "After the task", icon: CircleCheck, tone: "good" },
  feature: { label: "Feature completed", icon: Layers, tone: "good" },
  manual: { label: "On demand", icon: Bookmark, tone: "accent" },
  background: { label: "In the background", icon: Clock, tone: "neutral" },
  before_restore: { label: "Before a restore", icon: Undo2, tone: "warn" },
  interrupted: { label: "Halfway through a restore", icon: TriangleAlert, tone: "bad" },
  archive: { label: "Archive", icon: Archive, tone: "neutral" },
  recovered: { label: "Recovered", icon: LifeBuoy, tone: "warn" },
};

export const backupLook = (backup: Backup) => causeLooks[backup.cause];
export const backupTitle = (backup: Backup) => backup.name ?? backupLook(backup).label;

/** An archive's id is its path, which its title already says. */
export const backupNumber = ({ id }: Backup) => (id.includes("/") ? "" : `#${id}`);
