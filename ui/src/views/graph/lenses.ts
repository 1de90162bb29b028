// The sets of tasks that can be picked out, and the same marks on a task.

import { Hourglass, Play, Route } from "lucide-react";
import type { GraphNode } from "../../api/bindings";
import type { Look } from "../../components/Badge";

export type Picks = (node: GraphNode) => boolean;
export type Lens = Look & { picks: Picks };

export const critical: Lens = {
  label: "Critical path",
  icon: Route,
  tone: "accent",
  meaning: "The longest chain of open tasks.",
  picks: (node) => node.critical,
};

const ready: Lens = {
  label: "Ready",
  icon: Play,
  tone: "accent",
  meaning: "Nothing stands in the way of working on it.",
  picks: (node) => node.ready,
};

const heldUp: Lens = {
  label: "Held up",
  icon: Hourglass,
  tone: "bad",
  meaning: "It waits for a task that is blocked.",
  picks: (node) => node.held_up,
};

export const lenses = [critical, ready, heldUp];

/** What there is to say of a task beyond its state. */
export function markOf(node: GraphNode): Look | undefined {
  if (node.holds_up)
    return {
      ...heldUp,
      label: `Holds up ${node.holds_up}`,
      meaning: "So many open tasks wait for it.",
    };
  return [heldUp, ready].find((lens) => node.state === "pending" && lens.picks(node));
}
