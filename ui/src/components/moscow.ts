import type { Moscow } from "../api/bindings";

export const moscowLabels: Record<Moscow, string> = {
  must: "Must",
  should: "Should",
  could: "Could",
  wont: "Won't",
};

export const moscowLabel = (moscow: Moscow | null) => (moscow ? moscowLabels[moscow] : "Unsorted");
/** Most urgent first, as the board's columns stand. */
export const priorities = [...(Object.keys(moscowLabels) as Moscow[]), null];
