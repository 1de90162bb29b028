// Text from outside the app. All of it is drawn as text, never as markup.

import { useLayoutEffect, useRef, useSyncExternalStore } from "react";
import { ago, dateAndTime } from "./format";
import "./text.css";

/** One of Ballast's messages, with what it holds in backticks set as code. */
export function Sentence({ text }: { text: string }) {
  return text.split(/`([^`]+)`/).map((part, index) =>
    // biome-ignore lint/suspicious/noArrayIndexKey: the parts of a text never move
    index % 2 ? <Code key={index}>{part}</Code> : part,
  );
}

export const Code = ({ children }: { children: string }) => (
  <code className="code">{children}</code>
);

/** A command's output. It shows its end, and follows it until the reader scrolls up. */
export function Output({ text, label = "Output" }: { text: string; label?: string }) {
  const box = useRef<HTMLPreElement>(null);
  const following = useRef(true);
  useLayoutEffect(() => {
    if (text && following.current) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [text]);
  return (
    <pre
      ref={box}
      className="output prose"
      role="log"
      aria-label={label}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        following.current = scrollHeight - scrollTop - clientHeight < 8;
      }}
    >
      {text || <span className="faint">No output</span>}
    </pre>
  );
}

const TICK = 30_000;

function everyTick(tick: () => void) {
  const timer = setInterval(tick, TICK);
  return () => clearInterval(timer);
}

export function TimeAgo({ time }: { time: number }) {
  const words = useSyncExternalStore(everyTick, () => ago(time));
  return (
    // Only when it is pointed at, since the first date to be formatted loads the locale's tables.
    <time
      onPointerEnter={({ currentTarget }) => currentTarget.setAttribute("title", dateAndTime(time))}
    >
      {words}
    </time>
  );
}
