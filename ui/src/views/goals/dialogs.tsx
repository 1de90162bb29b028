// Making a goal, changing its stories, and giving it up.

import { Plus } from "lucide-react";
import { useState } from "react";
import type { GoalStory } from "../../api/bindings";
import { useAction } from "../../api/hooks";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field, Input } from "../../components/fields";
import { ErrorNotice } from "../../components/states";

type Closable = { onClose: () => void };
type Draft = { title: string; check: string };

const blank: Draft = { title: "", check: "" };
const ORDER = "The last story closes the goal, and needs a check. The others may do without.";

/** The dialog closes when the command succeeds, and shows its error otherwise. */
const closing = (onClose: () => void) => ({ onSuccess: onClose, onError: () => {} });

export function GoalDialog({ onClose }: Closable) {
  const [title, setTitle] = useState("");
  const [drafts, setDrafts] = useState([blank, blank]);
  const create = useAction("create_goal", closing(onClose));
  const stories = drafts.filter(({ title, check }) => title.trim() || check.trim());
  return (
    <Dialog
      title="New goal"
      description={ORDER}
      action={{
        label: "Create",
        busy: create.isPending,
        run: () => create.mutate({ title, stories }),
      }}
      onClose={onClose}
    >
      <ErrorNotice error={create.error} />
      <TextField label="Goal" value={title} onChange={setTitle} />
      {drafts.map((draft, index) => (
        <StoryFields
          // biome-ignore lint/suspicious/noArrayIndexKey: rows are only ever added at the end
          key={index}
          name={`Story ${index + 1}`}
          draft={draft}
          onChange={(changed) => setDrafts(drafts.map((old, at) => (at === index ? changed : old)))}
        />
      ))}
      <div>
        <Button variant="ghost" icon={Plus} onClick={() => setDrafts([...drafts, blank])}>
          Another story
        </Button>
      </div>
    </Dialog>
  );
}

/** Changes `story`, or adds one. */
export function StoryDialog({
  goal,
  story,
  onClose,
}: Closable & { goal: string; story?: GoalStory }) {
  const [draft, setDraft] = useState({ title: story?.title ?? "", check: story?.check ?? "" });
  const add = useAction("add_story", closing(onClose));
  const set = useAction("set_story", closing(onClose));
  const remove = useAction("remove_story", closing(onClose));
  const save = () =>
    story ? set.mutate({ id: story.id, story: draft }) : add.mutate({ goal, story: draft });
  return (
    <Dialog
      title={story ? `Story ${story.id}` : `A new last story for ${goal}`}
      description={ORDER}
      action={{ label: story ? "Save" : "Add", busy: add.isPending || set.isPending, run: save }}
      footer={
        story && (
          <Button variant="ghost" onClick={() => remove.mutate({ id: story.id })}>
            Remove story
          </Button>
        )
      }
      onClose={onClose}
    >
      <ErrorNotice error={add.error ?? set.error ?? remove.error} />
      <StoryFields name="Story" draft={draft} onChange={setDraft} />
    </Dialog>
  );
}

export function DropDialog({ goal, onClose }: Closable & { goal: string }) {
  const [reason, setReason] = useState("");
  const drop = useAction("drop_goal", closing(onClose));
  return (
    <Dialog
      title={`Drop goal ${goal}`}
      description="What is left of it is skipped. The work that was done stays."
      action={{
        label: "Drop goal",
        danger: true,
        busy: drop.isPending,
        run: () => drop.mutate({ goal, reason }),
      }}
      onClose={onClose}
    >
      <ErrorNotice error={drop.error} />
      <TextField label="Why" value={reason} onChange={setReason} />
    </Dialog>
  );
}

type TextFieldProps = { label: string; value: string; onChange: (value: string) => void };

function TextField({ label, value, onChange }: TextFieldProps) {
  return (
    <Field label={label}>
      {(id) => (
        <Input id={id} required value={value} onChange={({ target }) => onChange(target.value)} />
      )}
    </Field>
  );
}

type StoryFieldsProps = { name: string; draft: Draft; onChange: (draft: Draft) => void };

function StoryFields({ name, draft, onChange }: StoryFieldsProps) {
  return (
    <div className="story-fields">
      <Input
        aria-label={name}
        placeholder={name}
        value={draft.title}
        onChange={({ target }) => onChange({ ...draft, title: target.value })}
      />
      <Input
        mono
        aria-label={`${name}'s check`}
        placeholder="Its check"
        value={draft.check}
        onChange={({ target }) => onChange({ ...draft, check: target.value })}
      />
    </div>
  );
}
