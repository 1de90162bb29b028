import { Flag } from "lucide-react";
import { memo } from "react";
import type { GraphNode } from "../../api/bindings";
import { taskLook } from "../../components/TaskBadges";
import { critical, markOf } from "./lenses";

type Props = {
  node: GraphNode;
  width: number;
  height: number;
  /** It is open in the pane, or a new dependency would end at it. */
  lit: boolean;
  cursor: boolean;
  dimmed: boolean;
};

/** One task. The canvas handles its keys and its clicks. */
export const Node = memo(function Node({ node, width, height, lit, cursor, dimmed }: Props) {
  const look = taskLook(node);
  const mark = markOf(node);
  const shown = node.state === "pending" && node.proof === "none" ? (mark ?? look) : look;
  return (
    // biome-ignore lint/a11y/useSemanticElements: the canvas holds the focus, and names this as active
    // biome-ignore lint/a11y/useFocusableInteractive: likewise
    <div
      id={`node ${node.id}`}
      className="node"
      role="button"
      title={node.title}
      style={{ left: node.at.x, top: node.at.y, width, height }}
      data-task={node.id}
      data-tone={look.tone}
      data-lit={lit}
      data-cursor={cursor}
      data-dimmed={dimmed}
    >
      <span className="row">
        <span className="row toned" data-tone={shown.tone}>
          <shown.icon />
          {shown.label}
          {!!node.holds_up && `, holds up ${node.holds_up}`}
        </span>
        <span className="grow truncate">{node.id}</span>
        {node.flags.length > 0 && <Flag className="toned" data-tone="warn" aria-label="Flagged" />}
        {node.critical && (
          <critical.icon className="toned" data-tone="accent" aria-label={critical.label} />
        )}
      </span>
      <span className="clamp">{node.title}</span>
    </div>
  );
});
