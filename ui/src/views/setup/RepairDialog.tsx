import { useJob } from "../../api/jobs";
import { Dialog } from "../../components/Dialog";
import { count } from "../../components/format";
import { JobProgress } from "../../components/JobProgress";
import { announce } from "../../components/toast";
import { showView } from "../../shell/navigation";

export function RepairDialog({ onClose }: { onClose: () => void }) {
  const job = useJob("repair_store", {
    onSuccess({ backups }) {
      const lost = backups.damaged.filter(({ mended }) => !mended).length;
      if (lost === 0) announce("The store is repaired.");
      else
        announce(`The store is repaired, but older backups have lost ${count(lost, "path")}.`, {
          label: "Open backups",
          onClick: () => showView("backups"),
        });
      onClose();
    },
  });
  return (
    <Dialog
      title="Repair the store"
      description="All that can still be read is kept, and a damaged history is set aside. The project's own files stay as they are."
      action={{ label: "Repair", busy: job.running, run: () => job.start(undefined) }}
      onClose={onClose}
    >
      {job.running && <JobProgress job={job} label="Repairing" />}
    </Dialog>
  );
}
