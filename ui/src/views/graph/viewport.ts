// Which part of the graph is in view. Only the lead moves it.

import { type RefObject, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { GraphPoint } from "../../api/bindings";
import { type Box, middleOf } from "./geometry";

/** The graph's origin on screen, and its scale. */
type Camera = { x: number; y: number; zoom: number };
type Size = { width: number; height: number };

/** Below this no title can be read, and tasks are drawn as plain shapes. */
export const READABLE = 0.4;
/** The least at which a graph opens whole. */
const TOLERABLE = 0.55;
const COMFORTABLE = 0.85;
const CLOSEST = 1.6;
const MARGIN = 24;
/** The zoom buttons lie over the foot of the frame. */
const FOOT = 32;

/** By scene, so that a look at another view loses nobody's place. */
const cameras = new Map<string, Camera>();

const fitting = (whole: Size, frame: Size) =>
  Math.min(
    1,
    (frame.width - 2 * MARGIN) / whole.width,
    (frame.height - 2 * MARGIN - FOOT) / whole.height,
  );

const centred = ({ x, y }: GraphPoint, zoom: number, frame: Size): Camera => ({
  x: Math.round(frame.width / 2 - x * zoom),
  y: Math.round(frame.height / 2 - y * zoom),
  zoom,
});

const fitted = (whole: Size, frame: Size) =>
  centred(middleOf({ x: 0, y: 0, ...whole }), fitting(whole, frame), {
    ...frame,
    height: frame.height - FOOT,
  });

/** All of it where that can be read. Otherwise its whole width, or else around `start`, without looking past the graph's edges. */
function opening(whole: Size, start: Box, frame: Size) {
  if (fitting(whole, frame) >= TOLERABLE) return fitted(whole, frame);
  const across = Math.min(COMFORTABLE, (frame.width - 2 * MARGIN) / whole.width);
  const { x, y, zoom } = centred(
    middleOf(start),
    across >= TOLERABLE ? across : COMFORTABLE,
    frame,
  );
  const within = (at: number, room: number, length: number) =>
    Math.round(
      room > length ? (room - length) / 2 : Math.min(MARGIN, Math.max(at, room - length - MARGIN)),
    );
  return {
    x: within(x, frame.width, whole.width * zoom),
    y: within(y, frame.height, whole.height * zoom),
    zoom,
  };
}

export function useViewport(
  element: RefObject<HTMLElement | null>,
  scene: string,
  graph: Size,
  start: Box,
) {
  const whole = { width: graph.width, height: graph.height };
  const [frame, setFrame] = useState<Size>();
  const [placed, place] = useState(() => cameras.get(scene));
  if (frame && !placed) place(opening(whole, start, frame));
  const camera = placed ?? { x: 0, y: 0, zoom: 1 };
  const size = frame ?? { width: 0, height: 0 };
  const change = (next: (camera: Camera) => Camera) => place((now) => now && next(now));

  useEffect(() => {
    if (placed) cameras.set(scene, placed);
  }, [scene, placed]);

  useLayoutEffect(() => {
    const own = element.current as HTMLElement;
    const measure = () => setFrame({ width: own.clientWidth, height: own.clientHeight });
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(own);
    return () => observer.disconnect();
  }, [element]);

  const pan = (across: number, down: number) =>
    change(({ x, y, zoom }) => ({ x: x + across, y: y + down, zoom }));

  /** `about`, on screen, stays where it is. */
  function zoomBy(factor: number, about = { x: size.width / 2, y: size.height / 2 }) {
    change(({ x, y, zoom: old }) => {
      const zoom = Math.min(
        CLOSEST,
        Math.max(old * factor, Math.min(READABLE / 2, fitting(whole, size))),
      );
      return {
        x: about.x - ((about.x - x) * zoom) / old,
        y: about.y - ((about.y - y) * zoom) / old,
        zoom,
      };
    });
  }

  function onScreen({ clientX, clientY }: { clientX: number; clientY: number }) {
    const { left = 0, top = 0 } = element.current?.getBoundingClientRect() ?? {};
    return { x: clientX - left, y: clientY - top };
  }

  const wheel = useRef((_event: WheelEvent) => {});
  wheel.current = (event) => {
    event.preventDefault();
    if (event.ctrlKey || event.metaKey) zoomBy(2 ** (-event.deltaY / 300), onScreen(event));
    else if (event.shiftKey) pan(-event.deltaX - event.deltaY, 0);
    else pan(-event.deltaX, -event.deltaY);
  };
  useEffect(() => {
    // React's own wheel listener is passive.
    element.current?.addEventListener("wheel", (event) => wheel.current(event), { passive: false });
  }, [element]);

  const { x, y, zoom } = camera;
  return {
    ready: !!frame && !!placed,
    camera,
    width: size.width,
    /** In the graph's coordinates. */
    seen: { x: -x / zoom, y: -y / zoom, width: size.width / zoom, height: size.height / zoom },
    pan,
    zoomBy,
    fit: () => place(fitted(whole, size)),
    centre: (point: GraphPoint) => change(({ zoom }) => centred(point, zoom, size)),
    approach: (point: GraphPoint) => place(centred(point, COMFORTABLE, size)),
    /** Moves no further than it takes to read what is in `box`. */
    reveal: (box: Box) =>
      change((now) => {
        if (!frame) return now;
        if (now.zoom < READABLE) return centred(middleOf(box), COMFORTABLE, size);
        const nearest = (at: number, start: number, length: number, room: number) =>
          Math.max(8 - start * now.zoom, Math.min(at, room - 8 - (start + length) * now.zoom));
        return {
          ...now,
          x: nearest(now.x, box.x, box.width, size.width),
          y: nearest(now.y, box.y, box.height, size.height),
        };
      }),
    pointAt(pointer: { clientX: number; clientY: number }) {
      const point = onScreen(pointer);
      return { x: (point.x - x) / zoom, y: (point.y - y) / zoom };
    },
  };
}
