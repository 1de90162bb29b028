import type { Host } from "../api/bindings";

export const hostNames: Record<Host, string> = {
  antigravity: "Antigravity",
  claude: "Claude Code",
};
