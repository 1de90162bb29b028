// The queries of what has happened: backups, conversations and turns.

import { query } from "./hooks";

export const useBackups = query("backups", ["backups"]);
export const useConversations = query("conversations", ["activity"]);
export const useTurns = query("turns", ["activity"]);
export const useTurn = query("turn", ["activity"]);

export const CONVERSATIONS_AT_ONCE = 40;
export const TURNS_AT_ONCE = 15;
