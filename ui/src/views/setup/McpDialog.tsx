import { useState } from "react";
import type { McpAction } from "../../api/bindings";
import { query, useAction } from "../../api/hooks";
import { Badge } from "../../components/Badge";
import { Dialog } from "../../components/Dialog";
import { Checkbox } from "../../components/fields";
import { Card, Line } from "../../components/layout";
import { ErrorNotice, Notice } from "../../components/states";
import { Sentence } from "../../components/text";
import { announce } from "../../components/toast";

const usePreview = query("sync_mcp", [], { volatile: true });

const labels: Record<McpAction, string> = {
  add: "Will be added",
  replace: "Will be replaced",
  keep: "Name is taken",
  same: "Already there",
};

export function McpDialog({ onClose }: { onClose: () => void }) {
  const [force, setForce] = useState(false);
  const { data, error } = usePreview({ apply: false, force }, { keepPrevious: true });
  const sync = useAction("sync_mcp", {
    onSuccess({ written }) {
      announce(written ? "The servers are synced." : "Nothing had to change.");
      onClose();
    },
  });
  return (
    <Dialog
      title="Sync MCP servers"
      description={data && `From ${data.source} into ${data.target}, which is backed up first.`}
      action={{
        label: "Sync",
        disabled: data?.problems.length !== 0,
        busy: sync.isPending,
        run: () => sync.mutate({ apply: true, force }),
      }}
      footer={
        <Checkbox checked={force} onChange={setForce}>
          Replace servers of the same name
        </Checkbox>
      }
      onClose={onClose}
    >
      <ErrorNotice error={error} />
      {data?.problems.map(({ message, fix }) => (
        <Notice key={message} tone="bad">
          <Sentence text={`${message} ${fix}`} />
        </Notice>
      ))}
      {!!data?.servers.length && (
        <Card>
          {data.servers.map(({ name, action }) => (
            <Line key={name}>
              <span className="grow truncate">{name}</span>
              <Badge>{labels[action]}</Badge>
            </Line>
          ))}
        </Card>
      )}
    </Dialog>
  );
}
