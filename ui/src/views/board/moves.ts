import { useState } from "react";
import type { BoardCard, BoardColumn, Moscow } from "../../api/bindings";
import { nameOf } from "../../plan/cards";
import { edit } from "../../plan/saving";

type Move = { name: string; moscow: Moscow | null };

/** The columns with the cards that `keeps` lets through. A moved card is in its new column at once. */
export function useMoves(saved: BoardColumn[], keeps: (card: BoardCard) => boolean) {
  const [pending, setPending] = useState<Move[]>([]);
  const [said, say] = useState("");

  const cards = saved
    .flatMap((column) => column.cards)
    .filter(keeps)
    .map((card) => {
      const moved = pending.findLast(({ name }) => name === nameOf(card.card));
      return moved ? { ...card, moscow: moved.moscow } : card;
    })
    .sort((a, b) => a.place - b.place);
  const columns = saved.map((column) => ({
    ...column,
    cards: cards.filter(({ moscow }) => moscow === column.moscow),
  }));

  async function move({ card, title, moscow: from }: BoardCard, { moscow, label }: BoardColumn) {
    const mine = { name: nameOf(card), moscow };
    setPending((moves) => [...moves, mine]);
    const change = { op: "change", card, fields: { moscow }, expected: { moscow: from } } as const;
    if (await edit(`moving ${mine.name} to ${label}`, [change])) say(`Moved ${title} to ${label}.`);
    setPending((moves) => moves.filter((one) => one !== mine));
  }

  return { columns, move, said };
}
