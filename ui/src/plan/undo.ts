import { call } from "../api/client";
import { announce, announceError } from "../components/toast";
import { dropUnfinished, forgetSaved, saveAll } from "./drafts";
import { inTurn, noSteps, openRoot, redrawn, type Steps, useSteps } from "./saving";

/** Takes the latest step of one list. A step that no longer fits the plan is dropped, and says why. */
async function retrace(from: keyof Steps, to: keyof Steps, verb: string) {
  const root = openRoot();
  const steps = () => useSteps.getState()[root] ?? noSteps;
  saveAll();
  await inTurn(async () => {
    const step = steps()[from].at(-1);
    if (!step) return;
    useSteps.setState({ [root]: { ...steps(), [from]: steps()[from].slice(0, -1) } });
    const { undo } = await call("edit_plan", { edits: step.edits }, { root });
    const back = { label: step.label, edits: undo, at: 0 };
    useSteps.setState({ [root]: { ...steps(), [to]: [...steps()[to], back] } });
    forgetSaved();
    // Under the cursor, the change shows for itself.
    if (!document.activeElement?.closest(".place")) announce(`${verb} ${step.label}`);
  }).catch(announceError);
  await redrawn(root);
}

export const undo = () => dropUnfinished() || retrace("undo", "redo", "Undid");
export const redo = () => retrace("redo", "undo", "Redid");
export const undoButton = { label: "Undo", onClick: undo };
