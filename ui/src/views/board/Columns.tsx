// The five columns, and moving cards between them by pointer or by keyboard.

import { Plus } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, useRef, useState } from "react";
import type { BoardCard, BoardColumn, Moscow } from "../../api/bindings";
import { IconButton } from "../../components/Button";
import { drag, under } from "../../components/drag";
import { count } from "../../components/format";
import { Meter } from "../../components/Meter";
import { VirtualList } from "../../components/VirtualList";
import { nameOf } from "../../plan/cards";
import { useMoves } from "./moves";
import { Tile, TileFace } from "./Tile";

type Props = {
  columns: BoardColumn[];
  keeps: (card: BoardCard) => boolean;
  onAdd: (moscow: Moscow | null) => void;
};

const sideways: Record<string, number> = { ArrowLeft: -1, h: -1, ArrowRight: 1, l: 1 };

const meanings = {
  must: "What a release cannot do without. It is built first.",
  should: "Important, but a release can do without it.",
  could: "Good to have. It is built last.",
  wont: "Not this time. Agents leave it alone.",
  unsorted: "Not decided yet. It is built along with Should.",
};

export function Columns({ columns: saved, keeps, onAdd }: Props) {
  const { columns, move, said } = useMoves(saved, keeps);
  /** The card that the keyboard is on. `take` asks it to take the focus once it is drawn. */
  const [cursor, setCursor] = useState<{ name: string; take: boolean }>();
  const [held, setHeld] = useState<{ card: BoardCard; box: DOMRect }>();
  const [over, setOver] = useState<number>();
  const ghost = useRef<HTMLDivElement>(null);
  const reach = (card: BoardCard) => setCursor({ name: nameOf(card.card), take: true });

  function moveTo(card: BoardCard, column: BoardColumn | undefined) {
    if (column && column.moscow !== card.moscow) move(card, column);
  }

  function grab(press: PointerEvent, card: BoardCard) {
    const lifted = { card, box: press.currentTarget.getBoundingClientRect() };
    const columnAt = (event: globalThis.PointerEvent) =>
      Number(under(event, "[data-column]")?.dataset.column);
    drag(press, {
      move: (event, across, down) => {
        setHeld(lifted);
        setOver(columnAt(event));
        ghost.current?.style.setProperty("translate", `${across}px ${down}px`);
      },
      drop: (event) => moveTo(card, columns[columnAt(event)]),
      end: () => setHeld(undefined),
    });
  }

  function press(event: KeyboardEvent, card: BoardCard, column: number, row: number) {
    const step = sideways[event.key];
    if (!step || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    if (event.shiftKey) {
      moveTo(card, columns[column + step]);
      return reach(card);
    }
    const beyond = step > 0 ? columns.slice(column + 1) : columns.slice(0, column).reverse();
    const cards = beyond.find(({ cards }) => cards.length > 0)?.cards;
    const next = cards?.[row] ?? cards?.at(-1);
    if (next) reach(next);
  }

  return (
    <div className="board" data-dragging={!!held}>
      {columns.map((column, at) => (
        <div
          key={column.label}
          className="column"
          data-column={at}
          data-empty={saved[at]?.cards.length === 0}
          data-over={!!held && over === at && held.card.moscow !== column.moscow}
        >
          <Heading column={column} onAdd={() => onAdd(column.moscow)} />
          {column.cards.length === 0 && (
            <p className="column-hint">
              {saved[at]?.cards.some(keeps) || !saved[at]?.cards.length
                ? meanings[column.moscow ?? "unsorted"]
                : "No card matches."}
            </p>
          )}
          <VirtualList
            label={column.label}
            items={column.cards}
            keyOf={({ card }) => nameOf(card)}
            rowHeight={96}
            selection={{
              index: column.cards.findIndex(({ card }) => nameOf(card) === cursor?.name),
              select: reach,
            }}
          >
            {(card, row) => {
              const name = nameOf(card.card);
              return (
                <Tile
                  card={card}
                  takeFocus={cursor?.name === name && cursor.take}
                  data-lifted={held && nameOf(held.card.card) === name}
                  onFocus={() => setCursor({ name, take: false })}
                  onPointerDown={(event) => grab(event, card)}
                  onKeyDown={(event) => press(event, card, at, row)}
                />
              );
            }}
          </VirtualList>
        </div>
      ))}
      {held && (
        <div
          ref={ghost}
          className="tile ghost"
          style={{ left: held.box.left, top: held.box.top, width: held.box.width }}
        >
          <TileFace card={held.card} />
        </div>
      )}
      <span className="spoken" role="status">
        {said}
      </span>
    </div>
  );
}

function Heading({
  column: { label, cards, share, tally },
  onAdd,
}: {
  column: BoardColumn;
  onAdd: () => void;
}) {
  const percent = `${Math.round(share * 100)}%`;
  const meaning = `${percent} of the work: ${count(tally.total, "task")}`;
  return (
    <header>
      <div className="row">
        <h2>{label}</h2>
        <span className="meta grow">{cards.length}</span>
        <IconButton icon={Plus} label={`Add to ${label}`} onClick={onAdd} />
      </div>
      <div className="row" title={meaning}>
        <Meter label={meaning} total={1} shares={[{ amount: share, fill: "--accent-solid" }]} />
        <span className="meta">
          {percent}
          <span className="roomy"> of work</span>
        </span>
      </div>
    </header>
  );
}
