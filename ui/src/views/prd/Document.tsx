// The plan outside its tasks and features, as a page to write on.

import { ArrowRight, ListChecks, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import type { PrdSection } from "../../api/bindings";
import { usePrd } from "../../api/plan";
import { useStatus } from "../../api/project";
import { Button, IconButton } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field, Input, Select } from "../../components/fields";
import { count } from "../../components/format";
import { Section, Sheet } from "../../components/layout";
import { Empty, Loaded } from "../../components/states";
import { announce } from "../../components/toast";
import { ListEditor } from "../../plan/ListEditor";
import { PlaceEditor } from "../../plan/PlaceEditor";
import { edit } from "../../plan/saving";
import { undoButton } from "../../plan/undo";
import { TextEditor, ValueEditor } from "../../plan/ValueEditor";
import { type Json, labelOf } from "../../plan/values";
import { showView } from "../../shell/navigation";

export function Document() {
  return (
    <Loaded query={usePrd()}>
      {({ path, exists, sections }) => {
        if (sections.length === 0) return <OnlyTasks path={path} />;
        const drawn = (section: PrdSection) => (
          <Part key={section.part.path.join("/")} section={section} />
        );
        const others = sections.filter(({ topic }) => topic === "other");
        return (
          <Sheet>
            <header className="prd-head">
              {sections.filter(({ topic }) => topic === "name").map(drawn)}
              <Whereabouts path={path} exists={exists} />
            </header>
            {sections.filter(({ topic }) => topic !== "name" && topic !== "other").map(drawn)}
            <Section title="Other fields" actions={<AddField />}>
              <div className="prd-others">{others.map(drawn)}</div>
            </Section>
          </Sheet>
        );
      }}
    </Loaded>
  );
}

function OnlyTasks({ path }: { path: string }) {
  return (
    <Empty
      icon={ListChecks}
      title="This plan is only a list of tasks"
      actions={<Button onClick={() => showView("board")}>Open the board</Button>}
    >
      {path} has no place for a vision. Edit its tasks on the board, or its text in the JSON tab.
    </Empty>
  );
}

function Whereabouts({ path, exists }: { path: string; exists: boolean }) {
  const status = useStatus().data;
  if (!exists) return <p className="faint">Start writing, and it is saved as {path}.</p>;
  return (
    <p className="row faint">
      {path} ·
      <button type="button" className="row prd-link" onClick={() => showView("board")}>
        {count(status?.features.length ?? 0, "feature")}, {count(status?.tally.total ?? 0, "task")}
        <ArrowRight />
      </button>
    </p>
  );
}

function Part({ section: { topic, prompt, part } }: { section: PrdSection }) {
  const { label, path } = part;
  const editor = (
    <PlaceEditor place={{ at: "path", path }} label={label} held={part.value}>
      {(value, onChange) => {
        const props = { label, value, onChange, placeholder: prompt || "Empty" };
        if (part.form === "list" && (value === null || Array.isArray(value))) {
          const items = value ?? [];
          const add = items.length === 0 && prompt ? prompt : undefined;
          return <ListEditor {...props} value={items} blank={part.blank} add={add} />;
        }
        const isTitle = topic === "name" && part.form === "text";
        return isTitle ? <TextEditor oneLine {...props} /> : <ValueEditor {...props} />;
      }}
    </PlaceEditor>
  );
  if (topic === "name") return editor;
  if (topic !== "other")
    return (
      <div className="prd-part">
        <Section title={label}>{editor}</Section>
      </div>
    );

  async function remove() {
    const saved = await edit(`removing ${label}`, [{ op: "remove", path }]);
    if (saved) announce(`Removed ${label}.`, undoButton);
  }
  return (
    <div data-nested={part.form === "group"}>
      <span className="truncate" title={path.join(".")}>
        {label}
      </span>
      {editor}
      <IconButton icon={Trash2} label={`Remove ${label}`} onClick={remove} />
    </div>
  );
}

const kinds = [
  { value: "text", label: "Text" },
  { value: "list", label: "A list" },
] as const;

function AddField() {
  const [field, setField] = useState<{ key: string; kind: "text" | "list" }>();
  const close = () => setField(undefined);
  async function add(key: string, value: Json) {
    if (await edit(`adding ${labelOf(key)}`, [{ op: "set", path: [key], value, expected: null }]))
      close();
  }
  return (
    <>
      <Button variant="ghost" icon={Plus} onClick={() => setField({ key: "", kind: "text" })}>
        Add a field
      </Button>
      {field && (
        <Dialog
          title="Add a field"
          action={{
            label: "Add",
            disabled: !field.key.trim(),
            run: () => add(field.key.trim(), field.kind === "list" ? [] : ""),
          }}
          onClose={close}
        >
          <Field label="Key" hint="As it will stand in the file, such as out_of_scope.">
            {(id) => (
              <Input
                id={id}
                mono
                value={field.key}
                onChange={({ target }) => setField({ ...field, key: target.value })}
              />
            )}
          </Field>
          <Field label="It holds">
            {(id) => (
              <Select
                id={id}
                options={kinds}
                value={field.kind}
                onChange={(kind) => setField({ ...field, kind })}
              />
            )}
          </Field>
        </Dialog>
      )}
    </>
  );
}
