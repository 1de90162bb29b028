import { useState } from "react";
import type { AgentSettings } from "../../api/bindings";
import { query, useAction } from "../../api/hooks";
import { useJob } from "../../api/jobs";
import { Dialog } from "../../components/Dialog";
import { Checkbox, Field, Input } from "../../components/fields";
import { ErrorNotice, Notice } from "../../components/states";
import { Code } from "../../components/text";
import { showView } from "../../shell/navigation";
import "./Runner.css";

const useAgentSettings = query("agent_settings", [], { everywhere: true, volatile: true });

type Props = { goal?: string; onClose: () => void };

/** Shows what will be started, and with which limits. `goal` runs a goal instead of the plan. */
export function RunDialog({ goal, onClose }: Props) {
  const saved = useAgentSettings();
  const [changed, setChanged] = useState<Partial<AgentSettings>>({});
  const [limits, setLimits] = useState({ tasks: "", hours: "" });
  const [step, setStep] = useState(false);
  const [skip, setSkip] = useState(false);
  const save = useAction("save_agent_settings", { changes: [], onError: () => {} });
  const job = useJob("run_tasks");
  const agent = saved.data && { ...saved.data, ...changed };
  const change = (fields: Partial<AgentSettings>) => setChanged({ ...changed, ...fields });

  function run(agent: AgentSettings) {
    const max_tasks = limits.tasks ? Number(limits.tasks) : null;
    const max_seconds = limits.hours ? Math.round(Number(limits.hours) * 3600) : null;
    const chosen = { max_tasks, max_seconds, step, skip_permissions: skip };
    job.start({ options: { agent, goal: goal ?? null, wait: true, ...chosen } });
    onClose();
    showView("runner");
  }

  return (
    <Dialog
      title={goal ? `Run goal ${goal}` : "Run the plan"}
      description="Each task goes to a fresh headless agent. The run waits for you when all that is left needs an answer, and ends when the app is closed."
      action={{
        label: "Start",
        disabled: !agent,
        busy: save.isPending,
        run: () => agent && save.mutate({ settings: agent }, { onSuccess: () => run(agent) }),
      }}
      onClose={onClose}
    >
      <ErrorNotice error={saved.error ?? save.error} />
      {agent && (
        <>
          <div className="run-fields">
            <Field label="Agent's program">
              {(id) => (
                <Input
                  id={id}
                  mono
                  required
                  value={agent.program}
                  onChange={({ target }) => change({ program: target.value })}
                />
              )}
            </Field>
            <Field label="Model">
              {(id) => (
                <Input
                  id={id}
                  placeholder="The host's default"
                  value={agent.model ?? ""}
                  onChange={({ target }) => change({ model: target.value || null })}
                />
              )}
            </Field>
          </div>
          {agent.arguments.length > 0 && (
            <p className="soft">
              It is also given <Code>{agent.arguments.join(" ")}</Code>.
            </p>
          )}
          <div className="run-fields">
            <Amount
              label="Minutes for one agent"
              initial={agent.timeout_seconds / 60}
              onChange={(minutes) => change({ timeout_seconds: Math.round(Number(minutes) * 60) })}
            />
            <Amount
              label="Tasks at most"
              whole
              onChange={(tasks) => setLimits({ ...limits, tasks })}
            />
            <Amount label="Hours at most" onChange={(hours) => setLimits({ ...limits, hours })} />
          </div>
          <Checkbox checked={step} onChange={setStep}>
            Pause after each task
          </Checkbox>
          <Checkbox checked={skip} onChange={setSkip}>
            Skip the host's permissions, for this run
          </Checkbox>
          {skip && (
            <Notice>
              Agents will run any command unasked, outside the host's sandbox. Only Ballast's guard
              will stand in their way.
            </Notice>
          )}
        </>
      )}
    </Dialog>
  );
}

type AmountProps = {
  label: string;
  /** Without it, the field may stay empty. */
  initial?: number;
  whole?: boolean;
  onChange: (text: string) => void;
};

function Amount({ label, initial, whole, onChange }: AmountProps) {
  return (
    <Field label={label}>
      {(id) => (
        <Input
          id={id}
          type="number"
          min={whole ? 1 : 0}
          max={100_000}
          step={whole ? 1 : "any"}
          required={initial !== undefined}
          defaultValue={initial}
          placeholder="No limit"
          onChange={({ target }) => onChange(target.value)}
        />
      )}
    </Field>
  );
}
