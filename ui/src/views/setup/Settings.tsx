// The project's config as a form. A value is saved when the lead leaves its field.

import { useState } from "react";
import type { Config, JsonValue } from "../../api/bindings";
import { cache, query, useAction } from "../../api/hooks";
import { Input, Switch, TextArea } from "../../components/fields";
import { Card, Section, Sheet } from "../../components/layout";
import { Loaded } from "../../components/states";
import { Code } from "../../components/text";
import { announce } from "../../components/toast";
import { Rules } from "./Rules";
import { Setting } from "./Setting";
import { type Entry, settings } from "./settingsTable";

export const useConfig = query("config", ["setup"]);

const entries = Object.entries(settings);
const sections = [...new Set(entries.map(([, { section }]) => section))];

const valueAt = (config: Config, key: string) =>
  key
    .split(".")
    .reduce<unknown>((section, part) => (section as Record<string, unknown>)[part], config);

export function Settings() {
  return (
    <Loaded query={useConfig()}>
      {(config) => (
        <Sheet>
          <p className="faint">
            Saved as you go, in <Code>.p0g/config.json</Code>. Commit that file to share them.
          </p>
          {sections.map((title) => (
            <Section key={title} title={title}>
              <Card>
                {entries
                  .filter(([, { section }]) => section === title)
                  .map(([key, entry]) => (
                    <Editable key={key} name={key} entry={entry} value={valueAt(config, key)} />
                  ))}
              </Card>
            </Section>
          ))}
          <Rules rules={config.guard.rules} />
        </Sheet>
      )}
    </Loaded>
  );
}

type Props = { name: string; entry: Entry; value: unknown };

function Editable({ name, entry: { label, hint, example }, value }: Props) {
  const [draft, setDraft] = useState<string>();
  const configure = useAction("configure", {
    onSuccess(config) {
      cache.setQueryData(useConfig.options().queryKey, config);
      setDraft(undefined);
      announce("Saved.");
    },
    onError: () => {},
  });
  const save = (next: JsonValue) => configure.mutate({ key: name, value: next });
  const list = Array.isArray(value);
  const text = list ? value.join("\n") : String(value ?? "");

  /** An empty field gives the setting its default. Text that is no number is sent, to be refused. */
  function commit() {
    if (draft === undefined) return;
    if (list)
      save(
        draft
          .split("\n")
          .map((line) => line.trim())
          .filter(Boolean),
      );
    else if (!draft.trim()) save(null);
    else save(typeof value === "number" && Number.isFinite(+draft) ? +draft : draft);
  }
  const field = {
    value: draft ?? text,
    placeholder: example && `e.g. ${example}`,
    "aria-invalid": configure.isError,
    onChange: ({ target }: { target: { value: string } }) => setDraft(target.value),
    onBlur: commit,
  };
  return (
    <Setting label={label} hint={hint} error={configure.error?.message}>
      {(id) => {
        if (typeof value === "boolean") return <Switch id={id} checked={value} onChange={save} />;
        if (list) return <TextArea id={id} mono {...field} />;
        const number = typeof value === "number";
        return (
          <Input
            id={id}
            mono={!number || undefined}
            inputMode={number ? "numeric" : "text"}
            onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
            {...field}
          />
        );
      }}
    </Setting>
  );
}
