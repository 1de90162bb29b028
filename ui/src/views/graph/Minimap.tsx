import type { PointerEvent } from "react";
import type { GraphPoint, PlanGraph } from "../../api/bindings";
import { drag } from "../../components/drag";
import type { Box } from "./geometry";
import type { Picks } from "./lenses";
import { Silhouette } from "./Silhouette";

type Props = {
  graph: PlanGraph;
  picks: Picks | undefined;
  seen: Box;
  /** The width of the canvas. */
  room: number;
  onMove: (point: GraphPoint) => void;
};

export function Minimap({ graph, picks, seen, room, onMove }: Props) {
  const widest = Math.min(160, room / 6);
  const scale = Math.min(widest / graph.width, (0.65 * widest) / graph.height);

  function press(event: PointerEvent) {
    const { left, top } = event.currentTarget.getBoundingClientRect();
    const move = ({ clientX, clientY }: { clientX: number; clientY: number }) =>
      onMove({ x: (clientX - left) / scale, y: (clientY - top) / scale });
    move(event);
    drag(event, { move });
  }

  const size = { width: graph.width * scale, height: graph.height * scale };
  return (
    <div className="minimap" role="img" aria-label="Minimap">
      <div style={size} onPointerDown={press}>
        <svg {...size} viewBox={`0 0 ${graph.width} ${graph.height}`} aria-hidden="true">
          <Silhouette graph={graph} picks={picks} />
        </svg>
        <i
          style={{
            left: seen.x * scale,
            top: seen.y * scale,
            width: seen.width * scale,
            height: seen.height * scale,
          }}
        />
      </div>
    </div>
  );
}
