// One card of the board.

import { Link2 } from "lucide-react";
import { type ComponentProps, memo, useEffect, useRef } from "react";
import type { BoardCard } from "../../api/bindings";
import { Badge } from "../../components/Badge";
import { TallyMeter } from "../../components/Tally";
import { stateLooks, TaskBadge } from "../../components/TaskBadges";
import { nameOf, showCard } from "../../plan/cards";
import { ProblemsBadge } from "../../plan/Problems";
import { useNavigation } from "../../shell/navigation";

type Props = ComponentProps<"button"> & { card: BoardCard; takeFocus: boolean };

export function Tile({ card, takeFocus, ...rest }: Props) {
  const button = useRef<HTMLButtonElement>(null);
  const name = nameOf(card.card);
  const open = useNavigation(({ detail }) => !!detail && nameOf(detail) === name);
  useEffect(() => {
    if (takeFocus) button.current?.focus();
  }, [takeFocus]);
  useEffect(() => {
    // The pane takes room from the board.
    if (open && button.current === document.activeElement)
      button.current?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [open]);
  return (
    <div className="tile-slot">
      <button
        ref={button}
        type="button"
        className="tile"
        data-card={name}
        aria-current={open || undefined}
        aria-keyshortcuts="Shift+ArrowLeft Shift+ArrowRight"
        onClick={() => showCard(card.card)}
        {...rest}
      >
        <TileFace card={card} />
      </button>
    </div>
  );
}

export const TileFace = memo(function TileFace({ card }: { card: BoardCard }) {
  const { title, description, task, tally, problems, depends_on } = card;
  return (
    <>
      <span className="row">
        <span className="meta grow truncate">{card.card.id}</span>
        {depends_on.length > 0 && (
          <Link2 className="faint" role="img" aria-label={`Depends on ${depends_on.join(", ")}`}>
            <title>{`Depends on ${depends_on.join(", ")}`}</title>
          </Link2>
        )}
        {!task && tally.blocked > 0 && (
          <Badge tone="bad" icon={stateLooks.blocked.icon} title={`${tally.blocked} blocked`}>
            {tally.blocked}
          </Badge>
        )}
        <ProblemsBadge problems={problems} />
      </span>
      <strong className="clamp">{title}</strong>
      {!task && description && <span className="clamp tile-text">{description}</span>}
      <span className="row tile-foot">
        {task ? (
          <TaskBadge task={task} />
        ) : tally.total === 0 ? (
          <span className="meta">No tasks yet</span>
        ) : (
          <>
            <TallyMeter tally={tally} />
            <span className="meta" title="Proven tasks">
              {tally.proven}/{tally.total}
            </span>
          </>
        )}
      </span>
    </>
  );
});
