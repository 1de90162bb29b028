// The shapes of a laid-out graph, in its own coordinates.

import type { GraphEdge, GraphNode, GraphPoint, PlanGraph } from "../../api/bindings";

export type Box = { x: number; y: number; width: number; height: number };
export type Wire = GraphEdge & { points: GraphPoint[]; box: Box };

export const overlap = (a: Box, b: Box) =>
  a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height && b.y <= a.y + a.height;

export const middleOf = ({ x, y, width, height }: Box) => ({ x: x + width / 2, y: y + height / 2 });

export const boxOf = (graph: PlanGraph, { at }: GraphNode): Box => ({
  x: at.x,
  y: at.y,
  width: graph.node_width,
  height: graph.node_height,
});

export const exitOf = (graph: PlanGraph, { at }: GraphNode) => ({
  x: at.x + graph.node_width,
  y: at.y + graph.node_height / 2,
});

export function wiresOf(graph: PlanGraph): Wire[] {
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  return graph.edges.flatMap((edge) => {
    const [from, to] = [nodes.get(edge.from), nodes.get(edge.to)];
    if (!from || !to) return [];
    const points = [exitOf(graph, from), ...edge.via, { x: to.at.x, y: exitOf(graph, to).y }];
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return {
      ...edge,
      points,
      box: { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y },
    };
  });
}

/** An SVG path that leaves and meets each point level. */
export function curve(points: GraphPoint[]) {
  const steps = points.map(({ x, y }, at) => {
    const from = points[at - 1];
    if (!from) return `M${x} ${y}`;
    const half = (from.x + x) / 2;
    return from.x === x || from.y === y
      ? `L${x} ${y}`
      : `C${half} ${from.y} ${half} ${y} ${x} ${y}`;
  });
  return steps.join("");
}

export const arrow = (points: GraphPoint[]) => `${curve(points)}m-5-4l5 4-5 4`;

export const rectangle = ({ x, y, width, height }: Box) =>
  `M${x} ${y}h${width}v${height}h${-width}z`;

/** Where a wire's button goes: on its last stretch. */
export function handleOf({ points }: Wire) {
  const [from, to] = points.slice(-2) as [GraphPoint, GraphPoint];
  return { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
}

/** The nearest task in a direction, a step to the side counting double. */
export function neighbour(
  nodes: GraphNode[],
  from: GraphNode,
  [across, down]: readonly [number, number],
) {
  let [nearest, least] = [from, Number.POSITIVE_INFINITY];
  for (const node of nodes) {
    const [x, y] = [node.at.x - from.at.x, node.at.y - from.at.y];
    const ahead = x * across + y * down;
    const distance = ahead + 2 * Math.abs(x * down + y * across);
    if (ahead > 0 && distance < least) [nearest, least] = [node, distance];
  }
  return nearest;
}
