import { useState } from "react";
import { call } from "../../api/client";
import { useAction } from "../../api/hooks";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field, Input } from "../../components/fields";
import { count } from "../../components/format";
import { ErrorNotice, Notice } from "../../components/states";
import { Code } from "../../components/text";

export function PluginDialog({ onClose }: { onClose: () => void }) {
  const [out, setOut] = useState("ballast-plugin");
  const build = useAction("build_plugin", { changes: [], onError: () => {} });
  const browse = async () =>
    setOut((await call("choose_folder", { title: "Build the plugin in" })) ?? out);
  return (
    <Dialog
      title="Build the Antigravity plugin"
      description="It holds Ballast's hooks, skills, personas and rule, and nothing of this project or machine."
      action={{
        label: "Build",
        busy: build.isPending,
        disabled: !out.trim(),
        run: () => build.mutate({ out }),
      }}
      onClose={onClose}
    >
      <Field
        label="Folder"
        hint="New, empty or an earlier bundle. A relative path starts at the project."
      >
        {(id) => (
          <div className="row">
            <Input id={id} mono value={out} onChange={({ target }) => setOut(target.value)} />
            <Button onClick={browse}>Browse…</Button>
          </div>
        )}
      </Field>
      <ErrorNotice error={build.error} />
      {build.data && (
        <Notice tone="good">
          Wrote {count(build.data.files.length, "file")} and their inventory. Give that folder to{" "}
          <Code>agy plugin install</Code>.
        </Notice>
      )}
    </Dialog>
  );
}
