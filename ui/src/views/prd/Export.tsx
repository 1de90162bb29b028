import { Copy } from "lucide-react";
import { useAction } from "../../api/hooks";
import { useMarkdown } from "../../api/plan";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { FileView } from "../../components/DiffView";
import { Loaded } from "../../components/states";
import { announce, announceError } from "../../components/toast";

export function Export({ onClose }: { onClose: () => void }) {
  const markdown = useMarkdown();
  const save = useAction("save_plan_markdown", {
    changes: [],
    onSuccess: (path) => {
      if (!path) return;
      announce(`Saved ${path}.`);
      onClose();
    },
  });
  const copy = () =>
    navigator.clipboard
      .writeText(markdown.data ?? "")
      .then(() => announce("Copied."), announceError);
  return (
    <Dialog
      wide
      title="Export to Markdown"
      description="The whole plan, with where each task stands."
      action={{
        label: "Save as…",
        run: () => save.mutate(),
        busy: save.isPending,
        disabled: !markdown.data,
      }}
      footer={
        <Button icon={Copy} disabled={!markdown.data} onClick={copy}>
          Copy
        </Button>
      }
      onClose={onClose}
    >
      <Loaded query={markdown}>{(text) => <FileView path="PRD.md" text={text} />}</Loaded>
    </Dialog>
  );
}
