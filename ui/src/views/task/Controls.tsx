// What the lead can do to a task.

import {
  CircleSlash,
  Ellipsis,
  History,
  type LucideIcon,
  Play,
  RotateCcw,
  Trash2,
  Unlock,
  UserCheck,
} from "lucide-react";
import { useState } from "react";
import type { TaskDecision, TaskDetail, TaskStatus } from "../../api/bindings";
import { useAction } from "../../api/hooks";
import { Button, IconButton } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field, TextArea } from "../../components/fields";
import { Menu, MenuItem, MenuSeparator } from "../../components/Menu";
import { announce } from "../../components/toast";
import { taskCard } from "../../plan/cards";
import { useActions } from "../../shell/actions";
import { SetUpButton } from "../../shell/StoreGate";
import { RestoreDialog } from "../backups/RestoreDialog";
import type { Check } from "./Runs";
import { useRemoval } from "./removal";

type Choice = {
  decision: TaskDecision;
  label: string;
  icon: LucideIcon;
  meaning: string;
  /** Completes "Task 3 is …". */
  result: string;
  /** It is a button, and not an item of the menu. */
  prominent?: boolean;
  fits: (task: TaskStatus) => boolean;
};

const choices: Choice[] = [
  {
    decision: "unblock",
    label: "Unblock",
    icon: Unlock,
    meaning: "It gets fresh attempts, and the agent gets your note as guidance.",
    result: "unblocked",
    prominent: true,
    fits: ({ state }) => state === "blocked",
  },
  {
    decision: "sign_off",
    label: "Sign off",
    icon: UserCheck,
    meaning: "It counts as done on your word, without a passing check.",
    result: "signed off",
    prominent: true,
    fits: ({ proof, state }) =>
      state !== "skipped" && ["none", "claimed", "regressed"].includes(proof),
  },
  {
    decision: "reopen",
    label: "Reopen",
    icon: RotateCcw,
    meaning: "It becomes a task to do again. Its files stay as they are.",
    result: "open again",
    fits: ({ state }) => state === "passed" || state === "skipped",
  },
  {
    decision: "skip",
    label: "Skip",
    icon: CircleSlash,
    meaning: "The agent leaves it alone. You can reopen it later.",
    result: "skipped",
    fits: ({ state, done }) => !done && state !== "skipped",
  },
];

type Props = { detail: TaskDetail; check: Check; recorded: boolean; planned: boolean };

export function Controls({ detail: { status, check: command }, check, recorded, planned }: Props) {
  const { id } = status;
  const [open, setOpen] = useState<Choice | "rollback">();
  const close = () => setOpen(undefined);
  const removal = useRemoval(taskCard(id));
  const fitting = recorded ? choices.filter(({ fits }) => fits(status)) : [];
  const runnable = recorded && !!command;
  useActions([
    ...(runnable
      ? [{ title: `Run the check of task ${id}`, icon: Play, keys: "r", run: check.start }]
      : []),
    ...fitting.map((one) => ({
      title: `${one.label} task ${id}`,
      icon: one.icon,
      run: () => setOpen(one),
    })),
    ...(recorded
      ? [{ title: `Roll back task ${id}`, icon: History, run: () => setOpen("rollback") }]
      : []),
  ]);
  return (
    <div className="row wrap">
      {!recorded && <SetUpButton />}
      {!recorded && <span className="faint grow">to run its check</span>}
      {runnable && (
        <Button icon={Play} busy={check.job.running} onClick={check.start}>
          Run check
        </Button>
      )}
      {fitting
        .filter(({ prominent }) => prominent)
        .map((one) => (
          <Button key={one.decision} icon={one.icon} onClick={() => setOpen(one)}>
            {one.label}
          </Button>
        ))}
      <Menu align="start" trigger={<IconButton icon={Ellipsis} variant="plain" label="More" />}>
        {fitting
          .filter(({ prominent }) => !prominent)
          .map((one) => (
            <MenuItem key={one.decision} icon={one.icon} onSelect={() => setOpen(one)}>
              {one.label}…
            </MenuItem>
          ))}
        {recorded && (
          <>
            <MenuItem icon={History} onSelect={() => setOpen("rollback")}>
              Roll back its changes…
            </MenuItem>
            <MenuSeparator />
          </>
        )}
        <MenuItem danger disabled={!planned} icon={Trash2} onSelect={removal.start}>
          Remove task
        </MenuItem>
      </Menu>
      {open === "rollback" ? (
        <RestoreDialog request={{ kind: "task", task: id }} onClose={close} />
      ) : (
        open && <Decide task={id} choice={open} onClose={close} />
      )}
      {removal.dialog}
    </div>
  );
}

function Decide({ task, choice, onClose }: { task: string; choice: Choice; onClose: () => void }) {
  const { decision, label, meaning, result } = choice;
  const [note, setNote] = useState("");
  const decide = useAction("decide_task", {
    onSuccess: () => {
      announce(`Task ${task} is ${result}.`);
      onClose();
    },
  });
  return (
    <Dialog
      title={`${label} task ${task}?`}
      description={meaning}
      action={{ label, busy: decide.isPending, run: () => decide.mutate({ task, decision, note }) }}
      onClose={onClose}
    >
      <Field label="Note for the agent (optional)">
        {(id) => (
          <TextArea
            id={id}
            rows={2}
            value={note}
            onChange={({ target }) => setNote(target.value)}
          />
        )}
      </Field>
    </Dialog>
  );
}
