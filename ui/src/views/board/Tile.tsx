// One card of the board.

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
      button.current?.closest(".column")?.scrollIntoView({ block: "nearest", inline: "nearest" });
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
  const { title, description, task, tally, problems } = card;
  const { id } = card.card;
  return (
    <>
      <strong className="clamp">{title}</strong>
      {!task && description && <span className="clamp tile-text">{description}</span>}
      {!task && tally.total > 0 && <TallyMeter tally={tally} />}
      <span className="row wrap tile-foot">
        {task ? (
          <TaskBadge task={task} />
        ) : (
          <span className="meta">
            {tally.total > 0 ? `${tally.proven}/${tally.total} proven` : "No tasks"}
          </span>
        )}
        {!task && tally.blocked > 0 && (
          <Badge tone="bad" icon={stateLooks.blocked.icon} title={`${tally.blocked} blocked`}>
            {tally.blocked}
          </Badge>
        )}
        <ProblemsBadge problems={problems} />
        <span className="tile-id truncate">{/^\d/.test(id) ? `#${id}` : id}</span>
      </span>
    </>
  );
});
