// The queries that several views share.

import { useNavigation } from "../shell/navigation";
import { query } from "./hooks";

export const useStatus = query("status", ["tasks", "setup"]);
export const useProjects = query("projects", ["requests", "plan", "setup"], { everywhere: true });
export const useInbox = query("inbox", ["requests"], { everywhere: true });

export function useOpenProject() {
  const root = useNavigation((state) => state.root);
  return useProjects().data?.find((project) => project.root === root);
}
