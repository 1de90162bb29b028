// The graph, drawn. Only what is in view is on the page, and from far away that is plain shapes.

import { Maximize, X, ZoomIn, ZoomOut } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, useEffect, useMemo, useRef, useState } from "react";
import type { GraphEdge, GraphNode, PlanGraph } from "../../api/bindings";
import { IconButton } from "../../components/Button";
import { drag } from "../../components/drag";
import { openRoot } from "../../plan/saving";
import { useActions } from "../../shell/actions";
import { showTask, useNavigation } from "../../shell/navigation";
import { arrow, boxOf, exitOf, handleOf, neighbour, overlap, wiresOf } from "./geometry";
import type { Picks } from "./lenses";
import { unlink, useLinking } from "./links";
import { Minimap } from "./Minimap";
import { Node } from "./Node";
import { Silhouette } from "./Silhouette";
import { READABLE, useViewport } from "./viewport";

type Props = {
  /** Names what is shown, to remember the viewport by. */
  scene: string;
  /** It has at least one task. */
  graph: PlanGraph;
  picks: Picks | undefined;
  /** The task to open on, where not all can be read at once. */
  start: string | null | undefined;
};

const ZOOM_STEP = 1.4;
const directions: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const keyOf = ({ from, to }: GraphEdge) => JSON.stringify([from, to]);

export function Canvas({ scene, graph, picks, start }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const byId = useMemo(() => new Map(graph.nodes.map((node) => [node.id, node])), [graph]);
  const wires = useMemo(() => wiresOf(graph), [graph]);
  const first = byId.get(start ?? "") ?? (graph.nodes[0] as GraphNode);
  const viewport = useViewport(frame, openRoot() + scene, graph, boxOf(graph, first));
  const { camera, seen } = viewport;
  const near = camera.zoom >= READABLE;

  const open = useNavigation(({ detail }) => (detail?.kind === "task" ? detail.id : undefined));
  /** The task that the keyboard is on. A new object brings it into view. */
  const [cursor, setCursor] = useState<{ id: string }>();
  const [chosenKey, choose] = useState<string>();
  const { pulled, pull } = useLinking(viewport.pointAt, (id) => setCursor({ id }));

  // Each of these follows something that the lead did. New data alone moves nothing.
  const reveal = useRef((_node: GraphNode | undefined) => {});
  reveal.current = (node) => node && viewport.reveal(boxOf(graph, node));
  const nodes = useRef({ byId, all: graph.nodes });
  nodes.current = { byId, all: graph.nodes };
  useEffect(() => reveal.current(cursor && nodes.current.byId.get(cursor.id)), [cursor]);
  useEffect(() => reveal.current(picks && nodes.current.all.find(picks)), [picks]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the pane takes its room after it opens
  useEffect(() => reveal.current(nodes.current.byId.get(open ?? "")), [open, viewport.width]);

  const controls = [
    { title: "Zoom out", icon: ZoomOut, keys: "-", run: () => viewport.zoomBy(1 / ZOOM_STEP) },
    { title: "Zoom in", icon: ZoomIn, keys: "=", run: () => viewport.zoomBy(ZOOM_STEP) },
    { title: "Fit the graph", icon: Maximize, keys: "f", run: viewport.fit },
  ];
  useActions(controls);

  const drawn = near && viewport.ready;
  const shown = drawn ? graph.nodes.filter((node) => overlap(boxOf(graph, node), seen)) : [];
  const shownWires = drawn ? wires.filter((wire) => overlap(wire.box, seen)) : [];
  const chosen = chosenKey ? shownWires.find((wire) => keyOf(wire) === chosenKey) : undefined;
  const dimmed = (id: string) => !!picks && !picks(byId.get(id) as GraphNode);

  function press(event: PointerEvent) {
    const { task, wire } =
      (event.target as Element).closest<HTMLElement>("[data-task], [data-wire]")?.dataset ?? {};
    if ((event.target as Element).closest(".wire-button")) return;
    choose(wire);
    const from = task === undefined ? undefined : byId.get(task);
    if (from) return pull(event, from);
    let last = { across: 0, down: 0 };
    drag(event, {
      move: (_, across, down) => {
        viewport.pan(across - last.across, down - last.down);
        last = { across, down };
      },
    });
  }

  function type(event: KeyboardEvent) {
    const direction = directions[event.key];
    const from = shown.find(({ id }) => id === (cursor?.id ?? open));
    if (direction)
      setCursor({ id: (from ? neighbour(graph.nodes, from, direction) : (shown[0] ?? first)).id });
    else if (event.key === "Enter" && from && event.target === frame.current) showTask(from.id);
    else if (chosen && (event.key === "Delete" || event.key === "Backspace")) unlink(chosen);
    else return;
    event.preventDefault();
  }

  const transform = `translate(${camera.x}px, ${camera.y}px) scale(${camera.zoom})`;
  const whole =
    overlap(seen, { x: 0, y: 0, width: 0, height: 0 }) &&
    overlap(seen, { x: graph.width, y: graph.height, width: 0, height: 0 });
  return (
    <div className="canvas">
      <div
        ref={frame}
        className="canvas-frame"
        role="application"
        aria-label="Task graph. The arrow keys go from task to task, and Enter opens one."
        aria-activedescendant={cursor && `node ${cursor.id}`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the keys for all of its tasks
        tabIndex={0}
        data-near={near}
        onPointerDown={press}
        onKeyDown={type}
        onClick={(event) => {
          if (!near) return viewport.approach(viewport.pointAt(event));
          const id = (event.target as Element).closest<HTMLElement>("[data-task]")?.dataset.task;
          if (id === undefined) return;
          setCursor({ id });
          showTask(id);
        }}
      >
        <div className="world" style={{ transform }}>
          {viewport.ready &&
            graph.groups
              .filter(({ at, width, height }) => overlap({ ...at, width, height }, seen))
              .map(({ title, at, width, height }) => (
                <div
                  key={`${at.x} ${at.y}`}
                  className="group"
                  style={{ left: at.x, top: at.y, width, height }}
                >
                  <h2 className="truncate">{title}</h2>
                </div>
              ))}
        </div>
        <svg aria-hidden="true">
          <g style={{ transform }}>
            {!near && (
              <Silhouette
                graph={graph}
                picks={picks}
                wires={camera.zoom > 0.08 ? wires : undefined}
              />
            )}
            {shownWires.map((wire) => {
              const key = keyOf(wire);
              const path = arrow(wire.points);
              return (
                <g
                  key={key}
                  className="wire"
                  data-wire={key}
                  data-kind={wire.held_up ? "held" : wire.critical ? "critical" : undefined}
                  data-lit={wire === chosen || wire.from === open || wire.to === open}
                  data-dimmed={dimmed(wire.to)}
                >
                  <path d={path} />
                  <path d={path} />
                </g>
              );
            })}
            {pulled && (
              <path className="pulled" d={arrow([exitOf(graph, pulled.from), pulled.point])} />
            )}
          </g>
        </svg>
        <div className="world" style={{ transform }}>
          {shown.map((node) => (
            <Node
              key={node.id}
              node={node}
              width={graph.node_width}
              height={graph.node_height}
              lit={node.id === (pulled ? pulled.over : open)}
              cursor={node.id === cursor?.id}
              dimmed={dimmed(node.id)}
            />
          ))}
          {chosen && (
            <span
              className="wire-button"
              style={{ left: handleOf(chosen).x, top: handleOf(chosen).y }}
            >
              <IconButton
                icon={X}
                variant="plain"
                label={`Remove the dependency of ${chosen.to} on ${chosen.from}`}
                onClick={() => unlink(chosen)}
              />
            </span>
          )}
        </div>
      </div>
      <div className="canvas-controls row">
        {controls.map(({ title, icon, run }) => (
          <IconButton key={title} icon={icon} label={title} onClick={run} />
        ))}
        <span className="meta roomy">
          {near ? "Drag from a task to the one that waits for it" : "Click to zoom in"}
        </span>
      </div>
      {viewport.ready && !whole && (
        <Minimap
          graph={graph}
          picks={picks}
          seen={seen}
          room={viewport.width}
          onMove={viewport.centre}
        />
      )}
    </div>
  );
}
