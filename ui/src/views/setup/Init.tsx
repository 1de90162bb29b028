// `ballast init`, with what it will write shown first.

import { useState } from "react";
import type { Host, InitOptions } from "../../api/bindings";
import { query } from "../../api/hooks";
import { useJob } from "../../api/jobs";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Checkbox, Field, Input } from "../../components/fields";
import { hostNames } from "../../components/hosts";
import { JobProgress } from "../../components/JobProgress";
import { Section } from "../../components/layout";
import { ErrorNotice } from "../../components/states";
import { Code } from "../../components/text";
import { announce } from "../../components/toast";
import { Changes } from "./Changes";
import { forgetDiagnosis } from "./doctor";

const usePreview = query("init", ["setup", "plan"], { volatile: true });

const defaults: InitOptions = {
  hosts: [],
  check: null,
  inherit: false,
  fix_hooks: false,
  dry_run: false,
};

export function useInit({
  repair = false,
  onDone,
}: {
  repair?: boolean;
  onDone?: () => void;
} = {}) {
  const [chosen, setChosen] = useState({ ...defaults, fix_hooks: repair });
  // The check and the history are left out, or choosing them would take their controls away.
  const options = { ...chosen, check: null, inherit: false, dry_run: true };
  const preview = usePreview({ options }, { keepPrevious: true });
  const job = useJob("init", {
    onSuccess({ notes }) {
      announce(["Ballast is set up.", ...notes].join(" "));
      forgetDiagnosis();
      onDone?.();
    },
  });
  const choose = (change: Partial<InitOptions>) => setChosen({ ...chosen, ...change });
  return { chosen, choose, preview, job, run: () => job.start({ options: chosen }) };
}

export function InitDialog({ repair, onClose }: { repair?: boolean; onClose: () => void }) {
  const init = useInit({ repair, onDone: onClose });
  return (
    <Dialog
      wide
      title={repair ? "Repair the hooks file" : "Update the wiring"}
      description={
        repair
          ? "Antigravity will then load this file, and run every hook in it."
          : "Adds a host, and brings Ballast's files up to date. Files that you edited stay."
      }
      action={{
        label: repair ? "Repair" : "Update",
        run: init.run,
        busy: init.job.running,
        disabled: !init.preview.isSuccess,
      }}
      onClose={onClose}
    >
      <InitForm {...init} />
    </Dialog>
  );
}

export function InitForm({
  chosen,
  choose,
  preview: { data, error },
  job,
}: ReturnType<typeof useInit>) {
  const hosts = chosen.hosts.length > 0 ? chosen.hosts : (data?.hosts ?? []);
  const toggle = (host: Host, on: boolean) =>
    choose({ hosts: on ? [...hosts, host] : hosts.filter((other) => other !== host) });
  return (
    <>
      <JobProgress job={job} label="Setting up" />
      <ErrorNotice error={error} />
      <Section title="Agents">
        <div className="row setup-hosts">
          {(Object.keys(hostNames) as Host[]).map((host) => (
            <Checkbox key={host} checked={hosts.includes(host)} onChange={(on) => toggle(host, on)}>
              {hostNames[host]}
            </Checkbox>
          ))}
        </div>
      </Section>
      {data && !data.check && (
        <Section title="Proof">
          <Field
            label="Check for tasks that have none"
            hint="A command that fails when the project is broken. Without one, you sign such tasks off by hand."
          >
            {(id) => (
              <Input
                id={id}
                mono
                value={chosen.check ?? ""}
                onChange={({ target }) => choose({ check: target.value || null })}
              />
            )}
          </Field>
          {data.proposals.map(({ command, source }) => (
            <div key={command} className="row">
              <Button
                aria-label={`Use ${command}`}
                disabled={chosen.check === command}
                onClick={() => choose({ check: command })}
              >
                Use
              </Button>
              <Code>{command}</Code>
              <span className="meta">from {source}</span>
            </div>
          ))}
        </Section>
      )}
      {data?.inheritable && (
        <Checkbox checked={chosen.inherit} onChange={(inherit) => choose({ inherit })}>
          Take over the history and backups of the earlier project in this folder
        </Checkbox>
      )}
      {data && !error && (
        <Section title="What will be written" note={data.changes.length || undefined}>
          <Changes changes={data.changes} />
        </Section>
      )}
    </>
  );
}
