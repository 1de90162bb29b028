// Why a draft is not in the plan, and the ways out.

import { useState } from "react";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { Notice } from "../components/states";
import { Sentence } from "../components/text";
import { showView } from "../shell/navigation";
import { type Draft, discard, finish, isStuck, resolve, useDrafts, useShown } from "./drafts";
import { openRoot } from "./saving";
import { apart } from "./values";
import "./editors.css";

export function Unsaved({ id, draft }: { id: string; draft: Draft | undefined }) {
  if (draft?.conflict) return <Conflict id={id} draft={draft} />;
  if (!draft?.error) return null;
  const clashes = draft.error.code === "conflict";
  const actions = (
    <>
      {clashes && <Button onClick={() => resolve(id, "mine")}>Keep mine</Button>}
      {(draft.unfinished || ["busy", "io", "plan_damaged"].includes(draft.error.code)) && (
        <Button onClick={() => finish(id)}>Save it now</Button>
      )}
      <Button onClick={() => discard(id)}>Discard my edit</Button>
    </>
  );
  return (
    <Notice tone={clashes ? "warn" : "bad"} actions={actions}>
      Not saved. <Sentence text={draft.error.message} />
    </Notice>
  );
}

function Conflict({ id, draft: { value, conflict } }: { id: string; draft: Draft }) {
  const sides = [
    { side: "mine", title: "Yours", text: apart(value, conflict?.theirs), button: "Keep mine" },
    {
      side: "theirs",
      title: "Theirs",
      text: apart(conflict?.theirs, value),
      button: "Take theirs",
    },
  ] as const;
  return (
    <div className="conflict" role="alert" data-tone="warn">
      <strong className="toned">Somebody else changed this while you were editing it</strong>
      {sides.map(({ side, title, text, button }) => (
        <div key={side}>
          <span className="meta">{title}</span>
          <p className="prose">{text || <i className="faint">Removed</i>}</p>
          <Button onClick={() => resolve(id, side)}>{button}</Button>
        </div>
      ))}
    </div>
  );
}

/** Above every view while an edit that could not be saved is out of sight. */
export function UnsavedBanner() {
  const [open, setOpen] = useState(false);
  const shown = useShown();
  const stuck = Object.entries(useDrafts()).find(
    ([id, draft]) => draft.root === openRoot() && isStuck(draft) && !shown[id],
  );
  if (!stuck) return null;
  const [id, draft] = stuck;
  const review = () => (draft.place.at === "text" ? showView("prd", "json") : setOpen(true));
  return (
    <Notice actions={<Button onClick={review}>Review</Button>}>
      Your edit to {draft.label} is not saved.
      {open && (
        <Dialog title={`Your edit to ${draft.label}`} wide onClose={() => setOpen(false)}>
          {!draft.conflict && <p className="output prose">{apart(draft.value, draft.base)}</p>}
          <Unsaved id={id} draft={draft} />
        </Dialog>
      )}
    </Notice>
  );
}
