// Adding a task or a feature.

import { useState } from "react";
import { create } from "zustand";
import type { BallastError, CardId, CardPatch } from "../api/bindings";
import { asError } from "../api/client";
import { useStatus } from "../api/project";
import { Dialog } from "../components/Dialog";
import { Field, Input } from "../components/fields";
import { ErrorNotice } from "../components/states";
import { showCard } from "./cards";
import { edit } from "./saving";
import { FeatureSelect, PrioritySelect } from "./selects";

type Wanted = { kind: CardId["kind"]; preset: CardPatch };

const useWanted = create<Wanted | null>(() => null);
const close = () => useWanted.setState(null, true);

export const newCard = (kind: CardId["kind"], preset: CardPatch = {}) =>
  useWanted.setState({ kind, preset }, true);

export function NewCard() {
  const wanted = useWanted();
  return wanted && <Form {...wanted} />;
}

function Form({ kind, preset }: Wanted) {
  const [fields, setFields] = useState(preset);
  const [error, setError] = useState<BallastError | null>(null);
  const [busy, setBusy] = useState(false);
  const hasFeatures = !!useStatus().data?.features.length;
  const set = (some: CardPatch) => setFields({ ...fields, ...some });

  async function add() {
    setBusy(true);
    const given = Object.fromEntries(Object.entries(fields).filter(([, value]) => value));
    const op = kind === "task" ? "add_task" : "add_feature";
    const saved = await edit(`adding a ${kind}`, [{ op, fields: given }], (thrown) =>
      setError(asError(thrown)),
    );
    setBusy(false);
    if (!saved) return;
    close();
    saved.added.forEach(showCard);
  }

  return (
    <Dialog
      title={`New ${kind}`}
      action={{ label: `Add ${kind}`, run: add, busy, disabled: !fields.title?.trim() }}
      onClose={close}
    >
      <Field label="Title">
        {(id) => (
          <Input
            id={id}
            value={fields.title ?? ""}
            onChange={({ target }) => set({ title: target.value })}
          />
        )}
      </Field>
      {kind === "task" && (
        <Field label="Check" hint="A command that fails until the task is done.">
          {(id) => (
            <Input
              id={id}
              mono
              value={fields.check ?? ""}
              onChange={({ target }) => set({ check: target.value })}
            />
          )}
        </Field>
      )}
      {kind === "task" && hasFeatures ? (
        <Field label="Feature">
          {(id) => (
            <FeatureSelect
              id={id}
              value={fields.feature ?? ""}
              onChange={(feature) => set({ feature })}
            />
          )}
        </Field>
      ) : (
        <Field label="Priority">
          {(id) => (
            <PrioritySelect
              id={id}
              value={fields.moscow ?? null}
              onChange={(moscow) => set({ moscow })}
            />
          )}
        </Field>
      )}
      <ErrorNotice error={error} />
    </Dialog>
  );
}
