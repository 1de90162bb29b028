// Where a new project or the sample is to be made.

import { useState } from "react";
import { create } from "zustand";
import type { BallastError } from "../../api/bindings";
import { call } from "../../api/client";
import { useJob } from "../../api/jobs";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field, Input } from "../../components/fields";
import { JobProgress } from "../../components/JobProgress";
import { ErrorNotice } from "../../components/states";
import { openProject } from "../../shell/connect";

const offers = {
  new_plan: {
    title: "Start a new plan",
    description: "Writes an empty prd.json for you or your agent to fill in.",
    hint: "A new folder, or one that already holds your code.",
    folder: "~/my-project",
    action: "Start the plan",
  },
};

type Offer = keyof typeof offers;

const useOffer = create<Offer | null>(() => null);
export const offer = (chosen: Offer | null) => useOffer.setState(chosen, true);

export function FolderDialog() {
  const chosen = useOffer();
  return chosen && <Form command={chosen} />;
}

function Form({ command }: { command: Offer }) {
  const { title, description, hint, action, folder: proposed } = offers[command];
  const [folder, setFolder] = useState(proposed);
  const [error, setError] = useState<BallastError | null>(null);
  const job = useJob(command, {
    onError: setError,
    async onSuccess(root) {
      await openProject(root);
      offer(null);
    },
  });
  async function browse() {
    setFolder((await call("choose_folder", { title })) ?? folder);
  }
  return (
    <Dialog
      title={title}
      description={description}
      action={{
        label: action,
        busy: job.running,
        disabled: !folder.trim(),
        run: () => job.start({ folder }),
      }}
      onClose={() => offer(null)}
    >
      <Field label="Folder" hint={hint}>
        {(id) => (
          <div className="row">
            <Input id={id} value={folder} onChange={({ target }) => setFolder(target.value)} />
            <Button onClick={browse}>Browse…</Button>
          </div>
        )}
      </Field>
      <JobProgress job={job} label="Making the project" />
      {!job.running && <ErrorNotice error={error} />}
    </Dialog>
  );
}
