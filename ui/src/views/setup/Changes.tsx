import { Square } from "lucide-react";
import type { SetupAction, SetupChange } from "../../api/bindings";
import { type Look, LookIcon } from "../../components/Badge";
import { UnifiedDiff } from "../../components/DiffView";
import { changeLooks } from "../../components/files";
import { Card, Line } from "../../components/layout";

const looks: Record<SetupAction, Look> = {
  create: changeLooks.added,
  update: changeLooks.modified,
  remove: changeLooks.removed,
  keep: { label: "Kept", icon: Square, tone: "neutral" },
};

export function Changes({ changes }: { changes: SetupChange[] }) {
  return (
    <Card>
      {changes.map(({ path, action, note, diff }) => (
        <div key={path}>
          <Line>
            <LookIcon look={looks[action]} />
            <span className="grow truncate" title={path}>
              {path}
            </span>
            <span className="meta truncate setup-note" title={note}>
              {note}
            </span>
          </Line>
          {diff && (
            <div className="setup-diff">
              <UnifiedDiff path={path} text={diff} />
            </div>
          )}
        </div>
      ))}
      {changes.length === 0 && (
        <Line>
          <span className="soft">Nothing. Every file is as it should be.</span>
        </Line>
      )}
    </Card>
  );
}
