// JSON values as an editor needs them: which item is which, and how text that is being typed is
// carried over to a newer version of the value.

import type { JsonValue } from "../api/bindings";

export type Json = JsonValue;
export type Fields = { [key in string]: Json };
type Maybe = Json | undefined;

export const isFields = (value: Maybe): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

const print = (value: Maybe) => JSON.stringify(value);
export const same = (a: Maybe, b: Maybe) => a === b || print(a) === print(b);

export function leaves(value: Maybe): Maybe[] {
  return typeof value === "object" && value ? Object.values(value).flatMap(leaves) : [value];
}

export const isBlank = (value: Maybe) => leaves(value).every((leaf) => !leaf);

/** A value of the same shape with nothing filled in. */
export function blankLike(value: Maybe): Json {
  if (Array.isArray(value)) return [];
  if (isFields(value))
    return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, blankLike(one)]));
  return typeof value === "number" ? 0 : typeof value === "boolean" ? false : "";
}

/** How many characters or words two texts share at their start, and how many more at their end. */
export function sharedEnds(a: string | string[], b: string | string[]) {
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < most && a[start] === b[start]) start++;
  while (start + end < most && a.at(-1 - end) === b.at(-1 - end)) end++;
  return [start, end] as const;
}

/** From 0 to 1. */
function likeness(a: string, b: string) {
  const [start, end] = sharedEnds(a, b);
  return (start + end) / Math.min(a.length, b.length);
}

/** Past this many changed items, none is compared with every other. */
const MOST_COMPARED = 50;

/** For each item of `now`, where it was in `before`, moved or reworded; -1 for a new one. */
export function align(before: Json[], now: Json[]) {
  const [olds, news] = [before.map(print), now.map(print)];
  const origins = news.map((text, at) => (text === olds[at] ? at : -1));
  const free = new Set(olds.keys());
  for (const origin of origins) free.delete(origin);
  const loose = () => [...origins.keys()].filter((at) => origins[at] === -1);
  function pair(at: number, origin: number | undefined) {
    if (origin !== undefined && origins[at] === -1 && free.delete(origin)) origins[at] = origin;
  }

  const places = new Map<string | undefined, number[]>();
  for (const origin of free)
    places.set(olds[origin], [...(places.get(olds[origin]) ?? []), origin]);
  for (const at of loose()) pair(at, places.get(news[at])?.shift());

  if (free.size <= MOST_COMPARED) {
    const pairs = loose().flatMap((at) =>
      [...free].map((origin) => ({ at, origin, by: likeness(news[at] ?? "", olds[origin] ?? "") })),
    );
    for (const { at, origin, by } of pairs.sort((a, b) => b.by - a.by))
      if (by > 0.5) pair(at, origin);
  }
  // One that was rewritten outright stands where the old one stood.
  for (const at of loose()) pair(at, (origins.slice(0, at).findLast((one) => one >= 0) ?? -1) + 1);
  return origins;
}

/** Both sides' changes to `base`. Where they changed the same thing, `ours` counts. */
export function merge(base: Maybe, ours: Maybe, other: Maybe): Maybe {
  if (same(base, ours)) return other;
  if (same(base, other) || same(ours, other)) return ours;
  if (Array.isArray(ours) && Array.isArray(other))
    return mergeLists(Array.isArray(base) ? base : [], ours, other);
  if (!isFields(ours) || !isFields(other)) return ours;
  const old = isFields(base) ? base : {};
  const keys = Object.keys({ ...old, ...ours, ...other });
  const merged = keys.map((key) => [key, merge(old[key], ours[key], other[key])]);
  return Object.fromEntries(merged.filter(([, value]) => value !== undefined));
}

/** A list's items by identity: its place in `base`, or for a new item its text. */
function identify(base: Json[], list: Json[]) {
  const items = new Map<number | string, Json>();
  align(base, list).forEach((origin, at) => {
    let name = origin >= 0 ? origin : print(list[at]);
    while (items.has(name)) name = `${name}+`;
    items.set(name, list[at] ?? null);
  });
  return items;
}

function mergeLists(base: Json[], ourList: Json[], otherList: Json[]) {
  const [ours, other] = [identify(base, ourList), identify(base, otherList)];
  // Whoever reordered sets the order; otherwise either does, so long as both calls agree.
  const weight = (items: typeof ours) => {
    const kept = [...items.keys()].filter((name) => typeof name === "number");
    return `${kept.some((origin, at) => origin < (kept[at - 1] ?? 0))}${print([...items.values()])}`;
  };
  const [first, second] = weight(ours) > weight(other) ? [ours, other] : [other, ours];
  const order = [...first.keys()];
  let after = -1;
  for (const name of second.keys()) {
    if (first.has(name)) after = order.indexOf(name);
    else order.splice(++after, 0, name);
  }
  return order
    .map((name) =>
      merge(typeof name === "number" ? base[name] : undefined, ours.get(name), other.get(name)),
    )
    .filter((item) => item !== undefined);
}

/** What `value` has that `other` has not, in words: a line for each item or field. */
export function apart(value: Maybe, other: Maybe): string {
  if (Array.isArray(value)) {
    const others = new Set(Array.isArray(other) ? other.map(print) : []);
    const own = value.filter((item) => !others.has(print(item)));
    return own.map((item) => apart(item, undefined)).join("\n");
  }
  if (!isFields(value)) return String(value ?? "");
  const others = isFields(other) ? other : {};
  return Object.entries(value)
    .filter(([key, one]) => !same(one, others[key]))
    .map(([key, one]) => `${labelOf(key)}: ${apart(one, others[key]).replaceAll("\n", "; ")}`)
    .join("\n");
}

/** `pain_points` and `painPoints` as `Pain points`. */
export function labelOf(key: string) {
  return key
    .replace(/[_-]+/g, " ")
    .replace(/(?<=\p{Ll})\p{Lu}/gu, (capital) => ` ${capital.toLowerCase()}`)
    .replace(/^./u, (first) => first.toUpperCase());
}

/** Whether a key, or its label, may be that of a command which is run as a check. */
export const namesCommand = (key: string) => /(cmd|command|check|verify)$/i.test(key);
