import type { BackupComparison } from "../../api/bindings";
import { query } from "../../api/hooks";
import { filesOf } from "../../components/ChangedFiles";

export const useChanges = query("backup_changes", []);

/** The plan and the logs change with nearly every step, and would bury the work itself. */
export function sortOut(found: BackupComparison | undefined) {
  const records = new Set(found?.records);
  const files = found ? filesOf(found) : [];
  return {
    work: files.filter(({ path }) => !records.has(path)),
    records: files.filter(({ path }) => records.has(path)),
  };
}
