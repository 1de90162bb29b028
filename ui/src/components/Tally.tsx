// Progress, with what is proven kept apart from what is only claimed.

import type { Tally } from "../api/bindings";
import { Meter } from "./Meter";

export const tallyParts = [
  { key: "proven", label: "Proven", fill: "--fill-proven" },
  { key: "signed_off", label: "Signed off", fill: "--fill-earlier" },
  { key: "claimed", label: "Only claimed", fill: "--fill-claimed" },
  { key: "in_progress", label: "In progress", fill: "--accent-solid" },
  { key: "failed", label: "Failing", fill: "--fill-failing" },
  { key: "blocked", label: "Blocked", fill: "--fill-bad" },
  { key: "pending", label: "To do", fill: "--fill-none" },
  { key: "skipped", label: "Skipped", fill: "--line-strong" },
] as const;

export function TallyMeter({ tally }: { tally: Tally }) {
  const parts = tallyParts.filter(({ key }) => tally[key] > 0);
  const label = parts.map(({ key, label }) => `${tally[key]} ${label.toLowerCase()}`).join(", ");
  return (
    <Meter
      label={label || "No tasks"}
      total={tally.total}
      shares={parts.map(({ key, fill }) => ({ amount: tally[key], fill }))}
    />
  );
}
