import { type ReactNode, useState } from "react";
import { Item } from "./layout";

type Props<T> = {
  items: readonly T[];
  atFirst: number;
  children: (item: T, index: number) => ReactNode;
};

/** The first rows of a card, and a row that shows more. */
export function Some<T>({ items, atFirst, children }: Props<T>) {
  const [most, setMost] = useState(atFirst);
  return (
    <>
      {items.slice(0, most).map(children)}
      {items.length > most && (
        <Item onClick={() => setMost(most * 2 + 100)}>
          <span className="soft">
            Show more ({(items.length - most).toLocaleString("en")} left)
          </span>
        </Item>
      )}
    </>
  );
}
