import { useState } from "react";
import type { CardId } from "../../api/bindings";
import { asError } from "../../api/client";
import { Dialog } from "../../components/Dialog";
import { announce, announceError } from "../../components/toast";
import { nameOf } from "../../plan/cards";
import { saveAll } from "../../plan/drafts";
import { edit } from "../../plan/saving";
import { undoButton } from "../../plan/undo";
import { closeDetail } from "../../shell/navigation";

/** Removes a card at once, with an undo. One that others need is asked about first. */
export function useRemoval(card: CardId) {
  const [refusal, setRefusal] = useState<string>();
  const name = nameOf(card);

  async function remove(force: boolean) {
    function refused(thrown: unknown) {
      const error = asError(thrown);
      if (error.code === "refused" && !force) setRefusal(error.message);
      else announceError(error);
    }
    await saveAll();
    if (!(await edit(`removing ${name}`, [{ op: "delete", card, force }], refused))) return;
    closeDetail();
    announce(`Removed ${name}.`, undoButton);
  }

  const dialog = refusal && (
    <Dialog
      title={`Remove ${name}?`}
      description={`${refusal} ${card.kind === "task" ? "They will no longer wait for it." : "They will no longer refer to it, and tasks that the file keeps inside it go with it."}`}
      action={{ label: "Remove", danger: true, run: () => remove(true) }}
      onClose={() => setRefusal(undefined)}
    />
  );
  return { start: () => remove(false), dialog };
}
