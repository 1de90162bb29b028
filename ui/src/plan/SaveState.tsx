import { Redo2, Undo2 } from "lucide-react";
import { IconButton } from "../components/Button";
import { isStuck, useDrafts } from "./drafts";
import { noSteps, openRoot, useSteps } from "./saving";
import { redo, undo } from "./undo";

export function UndoButtons() {
  const steps = useSteps((all) => all[openRoot()] ?? noSteps);
  const [back, forth] = [steps.undo.at(-1), steps.redo.at(-1)];
  return (
    <div className="row undo-buttons">
      <IconButton
        icon={Undo2}
        label={`Undo ${back?.label ?? ""}`}
        disabled={!back}
        onClick={undo}
      />
      <IconButton
        icon={Redo2}
        label={`Redo ${forth?.label ?? ""}`}
        disabled={!forth}
        onClick={redo}
      />
    </div>
  );
}

/** Whether all that was typed is in the plan. Nothing until there was something to save. */
export function SaveState() {
  const edited = useSteps((all) => openRoot() in all);
  const state = useDrafts((drafts) => {
    const unsaved = Object.values(drafts).filter((one) => one.unsaved && one.root === openRoot());
    if (unsaved.some(isStuck)) return "Not saved";
    if (unsaved.some((one) => one.unfinished)) return "Saved when you leave it";
    return unsaved.length > 0 ? "Saving…" : edited && "Saved";
  });
  return (
    <span
      className="meta toned"
      data-tone={state === "Not saved" ? "bad" : "neutral"}
      role="status"
    >
      {state}
    </span>
  );
}
