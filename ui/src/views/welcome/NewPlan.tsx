import { useState } from "react";
import { create } from "zustand";
import { call } from "../../api/client";
import { useAction } from "../../api/hooks";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field, Input } from "../../components/fields";
import { ErrorNotice } from "../../components/states";
import { openProject } from "../../shell/connect";

const useOpen = create(() => false);
export const startNewPlan = () => useOpen.setState(true, true);
const close = () => useOpen.setState(false, true);

export const NewPlan = () => useOpen() && <Form />;

function Form() {
  const title = "Start a new plan";
  const [folder, setFolder] = useState("~/my-project");
  const start = useAction("new_plan", {
    onSuccess: (root) => openProject(root).then(close),
    // It shows below the field.
    onError() {},
  });
  const browse = async () => setFolder((await call("choose_folder", { title })) ?? folder);
  return (
    <Dialog
      title={title}
      description="Writes an empty prd.json for you or your agent to fill in."
      action={{
        label: "Start the plan",
        busy: start.isPending,
        disabled: !folder.trim(),
        run: () => start.mutate({ folder }),
      }}
      onClose={close}
    >
      <Field label="Folder" hint="A new folder, or one that already holds your code.">
        {(id) => (
          <div className="row">
            <Input id={id} value={folder} onChange={({ target }) => setFolder(target.value)} />
            <Button onClick={browse}>Browse…</Button>
          </div>
        )}
      </Field>
      <ErrorNotice error={start.error} />
    </Dialog>
  );
}
