import { memo } from "react";
import type { GraphNode, PlanGraph } from "../../api/bindings";
import { taskLook } from "../../components/TaskBadges";
import { boxOf, curve, rectangle, type Wire } from "./geometry";
import type { Picks } from "./lenses";

type Props = { graph: PlanGraph; picks: Picks | undefined; wires?: Wire[] };

/** The whole graph as one SVG path for each colour, which stays quick at any size. */
export const Silhouette = memo(function Silhouette({ graph, picks, wires = [] }: Props) {
  function toneOf(node: GraphNode) {
    if (picks && !picks(node)) return "dimmed";
    const { tone } = taskLook(node);
    return tone === "neutral" && (picks || node.ready) ? "accent" : tone;
  }
  const shapes: Record<string, string> = {};
  for (const node of graph.nodes) {
    const tone = toneOf(node);
    shapes[tone] = (shapes[tone] ?? "") + rectangle(boxOf(graph, node));
  }
  const lines = (some: Wire[]) => some.map(({ points }) => curve(points)).join("");
  return (
    <g className="silhouette">
      <path data-line="plain" d={lines(wires.filter((wire) => !wire.critical))} />
      <path data-line="critical" d={lines(wires.filter((wire) => wire.critical))} />
      {Object.entries(shapes).map(([tone, path]) => (
        <path key={tone} data-fill={tone} d={path} />
      ))}
    </g>
  );
});
