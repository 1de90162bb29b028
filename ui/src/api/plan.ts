// The queries of the plan's views.

import { query } from "./hooks";

export const usePrd = query("prd", ["plan"]);
export const usePlanText = query("plan_text", ["plan"]);
export const usePlanFiles = query("plan_files", ["setup"], { volatile: true });
export const useMarkdown = query("plan_markdown", ["tasks"]);
export const useLint = query("lint", ["plan"]);
export const useHistory = query("plan_history", ["plan"]);
export const useRevision = query("plan_revision", []);
export const useChanges = query("plan_changes", []);
export const useRevisionPreview = query("preview_revision", ["plan"]);

export const useBoard = query("board", ["tasks"]);
export const useGraph = query("graph", ["tasks"]);

export const useCard = query("card", ["plan"]);
export const useTask = query("task", ["tasks"]);
export const useHeldUp = query("held_up_by", ["tasks"]);
export const useTaskChanges = query("task_changes", ["backups"], { volatile: true });
