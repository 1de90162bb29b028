import { query, useAction } from "../../api/hooks";
import { Dialog } from "../../components/Dialog";
import { Loaded } from "../../components/states";
import { announce } from "../../components/toast";
import { Changes } from "./Changes";

const usePreview = query("uninstall", [], { volatile: true });

export function RemoveDialog({ onClose }: { onClose: () => void }) {
  const preview = usePreview({ dry_run: true });
  const remove = useAction("uninstall", {
    onSuccess() {
      announce("Ballast was taken out of this project.");
      onClose();
    },
  });
  return (
    <Dialog
      wide
      title="Remove Ballast from this project"
      description="Agents will work without backups, proof or the guard. The plan and the backups so far stay."
      action={{
        label: "Remove Ballast",
        danger: true,
        busy: remove.isPending,
        disabled: !preview.isSuccess,
        run: () => remove.mutate({ dry_run: false }),
      }}
      onClose={onClose}
    >
      <Loaded query={preview}>{({ changes }) => <Changes changes={changes} />}</Loaded>
    </Dialog>
  );
}
