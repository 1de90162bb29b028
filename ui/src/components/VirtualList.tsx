import { useVirtualizer } from "@tanstack/react-virtual";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";

type Props<T> = {
  label: string;
  items: readonly T[];
  keyOf: (item: T) => string | number;
  /** A first guess: rows are measured once they are drawn. */
  rowHeight: number;
  /** With these, the arrow keys and J and K move among the items that `can` allows, and Enter does `press`. */
  selection?: {
    index: number;
    select: (item: T) => void;
    can?: (item: T) => boolean;
    press?: (item: T) => void;
  };
  /** Called when the last item comes into view. */
  onEnd?: () => void;
  children: (item: T, index: number) => ReactNode;
};

const directions: Record<string, number> = { ArrowDown: 1, j: 1, ArrowUp: -1, k: -1 };

/** Draws only the rows in view. Fills a flex column. */
export function VirtualList<T>({
  label,
  items,
  keyOf,
  rowHeight,
  selection,
  onEnd,
  children,
}: Props<T>) {
  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: (index) => keyOf(items[index] as T),
    overscan: 6,
  });
  const rows = virtual.getVirtualItems();
  const selected = selection?.index ?? -1;
  const atEnd = rows.at(-1)?.index === items.length - 1;

  const selectedKey = selected >= 0 ? keyOf(items[selected] as T) : undefined;
  // biome-ignore lint/correctness/useExhaustiveDependencies: rows that arrive above it are no reason to scroll
  useEffect(() => {
    if (selected >= 0) virtual.scrollToIndex(selected);
  }, [virtual, selectedKey]);
  useEffect(() => {
    if (atEnd) onEnd?.();
  }, [atEnd, onEnd]);

  // A view that was just switched to has no focus in it yet. Its first list takes the keys.
  useEffect(() => {
    function fromOutside(event: globalThis.KeyboardEvent) {
      const outside = document.activeElement?.matches("body, nav button");
      if (outside && !event.defaultPrevented) move(event);
    }
    addEventListener("keydown", fromOutside);
    return () => removeEventListener("keydown", fromOutside);
  });

  function move(event: KeyboardEvent | globalThis.KeyboardEvent) {
    const current = items[selected];
    if (event.key === "Enter" && event.target === scroller.current && current)
      selection?.press?.(current);
    const step = directions[event.key];
    if (!selection || !step || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    // The focused row may be about to leave the page.
    scroller.current?.focus();
    const ahead =
      step > 0 ? items.slice(selected + 1) : items.slice(0, Math.max(selected, 0)).reverse();
    const next = ahead.find(selection.can ?? (() => true));
    if (next !== undefined) selection.select(next);
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region is reached by keyboard
    <section ref={scroller} className="scroll" aria-label={label} tabIndex={0} onKeyDown={move}>
      <div style={{ height: virtual.getTotalSize(), paddingTop: rows[0]?.start }}>
        {rows.map(({ key, index }) => (
          <div key={key} ref={virtual.measureElement} data-index={index}>
            {children(items[index] as T, index)}
          </div>
        ))}
      </div>
    </section>
  );
}
