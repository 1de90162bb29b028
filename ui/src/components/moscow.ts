import type { Moscow } from "../api/bindings";

export const moscowLabels: Record<Moscow, string> = {
  must: "Must",
  should: "Should",
  could: "Could",
  wont: "Won't",
};
