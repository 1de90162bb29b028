// Adding and removing dependencies on the graph.

import { type PointerEvent, useState } from "react";
import type { GraphEdge, GraphNode, GraphPoint } from "../../api/bindings";
import { drag, under } from "../../components/drag";
import { announce } from "../../components/toast";
import { taskCard } from "../../plan/cards";
import { edit } from "../../plan/saving";
import { undoButton } from "../../plan/undo";

export async function unlink({ from, to }: GraphEdge) {
  const saved = await edit(`removing the dependency of task ${to} on ${from}`, [
    { op: "unlink", card: taskCard(to), on: from },
  ]);
  if (saved) announce(`Task ${to} no longer waits for ${from}.`, undoButton);
}

type Pulled = { from: GraphNode; point: GraphPoint; over?: string };

/** Dragging from a task to the one that is to wait for it. */
export function useLinking(
  pointAt: (event: globalThis.PointerEvent) => GraphPoint,
  onLinked: (task: string) => void,
) {
  const [pulled, setPulled] = useState<Pulled>();

  function pull(press: PointerEvent, from: GraphNode) {
    function target(event: globalThis.PointerEvent) {
      const id = under(event, "[data-task]")?.dataset.task;
      return id === from.id ? undefined : id;
    }
    async function link(to: string | undefined) {
      if (to === undefined) return;
      const saved = await edit(`making task ${to} wait for ${from.id}`, [
        { op: "link", card: taskCard(to), on: from.id },
      ]);
      if (!saved) return;
      announce(`Task ${to} waits for ${from.id}.`, saved.undo.length > 0 ? undoButton : undefined);
      onLinked(to);
    }
    drag(press, {
      move: (event) => setPulled({ from, point: pointAt(event), over: target(event) }),
      drop: (event) => link(target(event)),
      end: () => setPulled(undefined),
    });
  }

  return { pulled, pull };
}
