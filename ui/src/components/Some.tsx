import { type ReactNode, useState } from "react";
import { grouped } from "./format";
import { Item } from "./layout";

type Props<T> = {
  items: readonly T[];
  atFirst: number;
  children: (item: T, index: number) => ReactNode;
};

/** The first rows of a card, and a row that shows more. */
export function Some<T>({ items, atFirst, children }: Props<T>) {
  const [most, setMost] = useState(atFirst);
  // A single item takes no more room than the row that would offer it.
  const shown = items.length === most + 1 ? items : items.slice(0, most);
  return (
    <>
      {shown.map(children)}
      {items.length > shown.length && (
        <Item onClick={() => setMost(most * 2 + 100)}>
          <span className="soft">Show more ({grouped(items.length - most)} left)</span>
        </Item>
      )}
    </>
  );
}
