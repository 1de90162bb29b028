import type { ReactNode } from "react";
import type { PlanPlace } from "../api/bindings";
import { useDraft } from "./drafts";
import { Unsaved } from "./Unsaved";
import type { Json } from "./values";

/** `typed` is the text under the cursor, when the change came from typing. See `Draft` for `unfinished`. */
export type Change<T = Json> = (value: T, typed?: string, unfinished?: boolean) => void;

type Props = {
  place: PlanPlace;
  /** Completes "Your edit to …". */
  label: string;
  held: Json;
  children: (value: Json, onChange: Change) => ReactNode;
};

/** Ties an editor to one place in the plan, which it saves as the lead goes. */
export function PlaceEditor({ place, label, held, children }: Props) {
  const { key, draft, value, set, enter, leave } = useDraft(place, label, held);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only notes where the focus is
    <div
      className="place"
      onFocus={enter}
      onKeyDown={({ key, target, nativeEvent }) => {
        if (key === "Escape" && !nativeEvent.isComposing) (target as HTMLElement).blur();
      }}
      onBlur={(event) => event.currentTarget.contains(event.relatedTarget) || leave()}
    >
      {children(value, set)}
      <Unsaved id={key} draft={draft} />
    </div>
  );
}
