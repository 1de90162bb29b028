// A list that can be added to and reordered, by pointer or by keyboard.

import { GripVertical, Plus, X } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, useLayoutEffect, useRef, useState } from "react";
import { IconButton } from "../components/Button";
import { drag } from "../components/drag";
import { type EditorProps, ValueEditor } from "./ValueEditor";
import { align, blankLike, type Json, same } from "./values";

const AT_FIRST = 40;
let made = 0;

/** A key for each item that stays with it, and so keeps the cursor in it, however the list changes. */
function useKeys(items: Json[]) {
  const [known, setKnown] = useState(() => ({ items, keys: items.map(() => made++) }));
  if (same(known.items, items)) return known.keys;
  const keys = align(known.items, items).map((origin) => known.keys[origin] ?? made++);
  setKnown({ items, keys });
  return keys;
}

type Props = EditorProps<Json[]> & { blank?: Json; add?: string };

export function ListEditor({ label, value: items, onChange, blank, add = "Add" }: Props) {
  const keys = useKeys(items);
  const list = useRef<HTMLUListElement>(null);
  const wanted = useRef<number>(undefined);
  const [most, setMost] = useState(AT_FIRST);
  const [dragged, setDragged] = useState<{ from: number; to: number }>();
  const fresh = items.length > 0 || blank === undefined ? blankLike(items.at(-1)) : blank;
  const rows = () => [...(list.current?.children ?? [])];

  useLayoutEffect(() => {
    if (wanted.current === undefined) return;
    const field = rows()[wanted.current]?.querySelector<HTMLElement>("textarea, input, .add");
    wanted.current = undefined;
    (field ?? list.current?.querySelector<HTMLElement>(":scope > li > .add"))?.focus();
    if (field instanceof HTMLTextAreaElement) field.selectionStart = field.value.length;
  });

  function insert(at: number) {
    wanted.current = at;
    setMost(Math.max(most, at + 1));
    onChange(items.toSpliced(at, 0, fresh), "");
  }

  function remove(at: number) {
    wanted.current = Math.max(at - 1, 0);
    onChange(items.toSpliced(at, 1));
  }

  // A drag ends several renders after it began.
  const move = useRef((_from: number, _to: number) => {});
  move.current = (from, to) => {
    if (to === from || to < 0 || to >= items.length) return;
    onChange(items.toSpliced(from, 1).toSpliced(to, 0, items[from] ?? null));
  };

  function grab(press: PointerEvent, from: number) {
    const target = ({ clientY }: { clientY: number }) =>
      rows()
        .slice(0, Math.min(items.length, most))
        .map((row) => row.getBoundingClientRect())
        .filter((box, at) => at !== from && box.top + box.height / 2 < clientY).length;
    drag(press, {
      move: (event) => setDragged({ from, to: target(event) }),
      drop: (event) => move.current(from, target(event)),
      end: () => setDragged(undefined),
    });
  }

  function press(event: KeyboardEvent, at: number) {
    const { key, altKey, shiftKey, target, nativeEvent } = event;
    if (event.defaultPrevented || nativeEvent.isComposing) return;
    const typing = target instanceof HTMLTextAreaElement;
    if (altKey && key === "ArrowUp") move.current(at, at - 1);
    else if (altKey && key === "ArrowDown") move.current(at, at + 1);
    else if (typing && key === "Enter" && !shiftKey && typeof items[at] === "string")
      insert(at + 1);
    else if (typing && key === "Backspace" && same(items[at], fresh)) remove(at);
    else return;
    event.preventDefault();
  }

  const side = (at: number) =>
    dragged?.to === at && dragged.from !== at ? (at < dragged.from ? "above" : "below") : undefined;
  // An empty last line stands in for the button, so nothing shifts when it is left and goes.
  const open = items.at(-1) === "";
  return (
    <ul
      ref={list}
      className="list"
      aria-label={label}
      onBlur={({ currentTarget, relatedTarget }) => {
        const left = document.hasFocus() && !currentTarget.contains(relatedTarget);
        if (open && left) onChange(items.slice(0, -1));
      }}
    >
      {items.slice(0, most).map((item, at) => (
        <li
          key={keys[at]}
          data-dragged={dragged?.from === at}
          data-drop={side(at)}
          data-block={typeof item === "object" && item !== null}
          onKeyDown={(event) => press(event, at)}
        >
          <span
            className="grip"
            title="Drag to reorder, or press Alt with ↑ or ↓"
            onPointerDown={(event) => grab(event, at)}
          >
            <GripVertical />
          </span>
          <ValueEditor
            headed
            label={`${label} ${at + 1}`}
            placeholder=""
            value={item}
            onChange={(next, ...typing) => onChange(items.with(at, next), ...typing)}
          />
          <IconButton
            icon={X}
            label={`Remove ${label} ${at + 1}`}
            tabIndex={typeof item === "string" ? -1 : 0}
            onClick={() => remove(at)}
          />
        </li>
      ))}
      {items.length > most ? (
        <li>
          <button type="button" className="add row" onClick={() => setMost(most * 4)}>
            Show more ({items.length - most} left)
          </button>
        </li>
      ) : (
        !open && (
          <li>
            <button
              type="button"
              className="add row"
              aria-label={`Add to ${label}`}
              onClick={() => insert(items.length)}
            >
              <Plus /> {add}
            </button>
          </li>
        )
      )}
    </ul>
  );
}
