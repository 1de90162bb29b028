import { useState } from "react";
import { query, useAction } from "../../api/hooks";
import { Dialog } from "../../components/Dialog";
import { Checkbox } from "../../components/fields";
import { Loaded, Notice } from "../../components/states";
import { announce } from "../../components/toast";
import { Changes } from "./Changes";

const usePreview = query("convert", [], { volatile: true });

export function ConvertDialog({ onClose }: { onClose: () => void }) {
  const [force, setForce] = useState(false);
  const preview = usePreview({ check: true, force }, { keepPrevious: true });
  const convert = useAction("convert", {
    onSuccess({ in_step }) {
      announce(in_step ? "Converted." : "Converted, except for the files that you edited.");
      onClose();
    },
  });
  const actions = preview.data?.changes.map(({ action }) => action) ?? [];
  return (
    <Dialog
      wide
      title="Convert to skills and personas"
      description="Each command, agent, playbook and old workflow gets a twin that Antigravity loads. The sources stay."
      action={{
        label: "Convert",
        danger: force,
        busy: convert.isPending,
        disabled: actions.every((action) => action === "keep"),
        run: () => convert.mutate({ check: false, force }),
      }}
      footer={
        (force || actions.includes("keep")) && (
          <Checkbox checked={force} onChange={setForce}>
            Overwrite twins that were edited
          </Checkbox>
        )
      }
      onClose={onClose}
    >
      <Loaded query={preview}>
        {({ sources, changes }) =>
          sources + changes.length > 0 ? (
            <Changes changes={changes} />
          ) : (
            <Notice tone="neutral">
              This project has no Claude Code commands or agents, playbooks or workflows.
            </Notice>
          )
        }
      </Loaded>
    </Dialog>
  );
}
