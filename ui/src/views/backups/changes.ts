import type { BackupComparison } from "../../api/bindings";
import { query } from "../../api/hooks";
import { useStatus } from "../../api/project";
import { filesOf } from "../../components/ChangedFiles";

export const useChanges = query("backup_changes", []);

/** The plan and the logs change with nearly every step, and would bury the work itself. */
export function useSorted(found: BackupComparison | undefined) {
  const kept = [useStatus().data?.plan, "progress.txt", "errors.log"];
  const files = found ? filesOf(found) : [];
  return {
    work: files.filter(({ path }) => !kept.includes(path)),
    records: files.filter(({ path }) => kept.includes(path)),
  };
}
