// The lead's own rules for the guard.

import { Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import type { GuardDecision, GuardRule } from "../../api/bindings";
import { useAction } from "../../api/hooks";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field, Input, Select } from "../../components/fields";
import { Card, Item, Line, Section } from "../../components/layout";
import { ErrorNotice } from "../../components/states";

const verdicts: { value: GuardDecision; label: string }[] = [
  { value: "ask", label: "Ask me" },
  { value: "deny", label: "Refuse" },
];

export function Rules({ rules }: { rules: GuardRule[] }) {
  const [open, setOpen] = useState<number>();
  return (
    <Section
      title="Your rules for commands"
      actions={
        <Button variant="ghost" icon={Plus} onClick={() => setOpen(rules.length)}>
          Add rule
        </Button>
      }
    >
      <Card>
        {rules.map(({ command, verdict, reason }, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a rule is known by its place
          <Item key={index} onClick={() => setOpen(index)}>
            <code className="truncate">{command}</code>
            <span className="grow truncate faint">{reason}</span>
            <Badge tone={verdict === "deny" ? "bad" : "warn"}>
              {verdicts.find(({ value }) => value === verdict)?.label}
            </Badge>
          </Item>
        ))}
        {rules.length === 0 && (
          <Line>
            <span className="faint">
              Only the built-in rules apply. Add one for a command such as a deploy.
            </span>
          </Line>
        )}
      </Card>
      {open !== undefined && (
        <RuleDialog rules={rules} index={open} onClose={() => setOpen(undefined)} />
      )}
    </Section>
  );
}

type Props = { rules: GuardRule[]; index: number; onClose: () => void };

function RuleDialog({ rules, index, onClose }: Props) {
  const [rule, setRule] = useState<GuardRule>(
    rules[index] ?? { command: "", verdict: "ask", reason: "" },
  );
  const configure = useAction("configure", { onSuccess: onClose, onError: () => {} });
  const put = (...kept: GuardRule[]) =>
    configure.mutate({
      key: "guard.rules",
      value: [...rules.slice(0, index), ...kept, ...rules.slice(index + 1)],
    });
  return (
    <Dialog
      title="Rule for a command"
      action={{
        label: "Save",
        busy: configure.isPending,
        disabled: !rule.command.trim(),
        run: () => put(rule),
      }}
      footer={
        index < rules.length && (
          <Button variant="ghost" icon={Trash2} onClick={() => put()}>
            Delete
          </Button>
        )
      }
      onClose={onClose}
    >
      <Field label="Command" hint="A program, then the subcommands and options that it must have.">
        {(id) => (
          <Input
            id={id}
            mono
            placeholder="fly deploy --prod"
            value={rule.command}
            onChange={({ target }) => setRule({ ...rule, command: target.value })}
          />
        )}
      </Field>
      <Field label="When an agent tries it">
        {(id) => (
          <Select
            id={id}
            options={verdicts}
            value={rule.verdict}
            onChange={(verdict) => setRule({ ...rule, verdict })}
          />
        )}
      </Field>
      <Field label="Reason" hint="The agent is told this.">
        {(id) => (
          <Input
            id={id}
            value={rule.reason}
            onChange={({ target }) => setRule({ ...rule, reason: target.value })}
          />
        )}
      </Field>
      <ErrorNotice error={configure.error} />
    </Dialog>
  );
}
