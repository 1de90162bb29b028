// One pointer drag, from the press to the release.

import type { PointerEvent as Press } from "react";

/** A press that moves less than this is a click. */
const SLACK = 4;

type Steps = {
  /** With how far the pointer is from where it was pressed. */
  move: (event: PointerEvent, across: number, down: number) => void;
  /** Not called when Escape or the system broke the drag off. */
  drop?: (event: PointerEvent) => void;
  end?: () => void;
};

export function drag(press: Press, { move, drop, end }: Steps) {
  if (press.button !== 0) return;
  const listening = new AbortController();
  const options = { signal: listening.signal, capture: true };
  let dragging = false;

  function follow(event: PointerEvent) {
    const [across, down] = [event.clientX - press.clientX, event.clientY - press.clientY];
    if (!dragging && Math.hypot(across, down) < SLACK) return;
    dragging = true;
    move(event, across, down);
  }

  function finish(release?: PointerEvent) {
    listening.abort();
    if (!dragging) return;
    if (release) drop?.(release);
    end?.();
    // The release of a drag is no click on what lies under it.
    const briefly = { capture: true, once: true, signal: AbortSignal.timeout(0) };
    addEventListener("click", (click) => click.stopPropagation(), briefly);
  }

  function breakOff(event: KeyboardEvent) {
    if (event.key !== "Escape") return;
    event.preventDefault();
    finish();
  }

  addEventListener("pointermove", follow, options);
  addEventListener("pointerup", finish, options);
  addEventListener("pointercancel", () => finish(), options);
  addEventListener("keydown", breakOff, options);
  addEventListener("selectstart", (event) => event.preventDefault(), options);
}

/** The nearest element under the pointer that matches a selector. */
export function under({ clientX, clientY }: PointerEvent, selector: string) {
  return document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>(selector) ?? null;
}
