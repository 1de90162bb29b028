// What the Activity view has brought forward: a tab, or a conversation and perhaps one of its turns.

import { showView, useNavigation } from "../../shell/navigation";

export const tabs = [
  { value: "conversations", label: "Conversations" },
  { value: "log", label: "Everything" },
  { value: "progress", label: "progress.txt" },
  { value: "errors", label: "errors.log" },
  { value: "agents", label: "AGENTS.md" },
] as const;

type Tab = (typeof tabs)[number]["value"];
type Place = { tab: Tab; conversation?: string; turn?: string | null };

export const showActivity = (place: Place) => showView("activity", JSON.stringify(place));

export const showConversation = (conversation: string, turn?: string | null) =>
  showActivity({ tab: "conversations", conversation, turn });

export function usePlace(): Place {
  const focus = useNavigation((state) => state.focus);
  return focus ? JSON.parse(focus) : { tab: "conversations" };
}
