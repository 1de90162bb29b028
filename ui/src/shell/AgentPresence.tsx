import { query } from "../api/hooks";
import { useStatus } from "../api/project";
import type { Tone } from "../components/Badge";
import { TimeAgo } from "../components/text";
import { showView } from "./navigation";

const usePresence = query("presence", ["activity"]);

/** Whether an agent is working now, and when a hook last fired. */
export function AgentPresence() {
  const status = useStatus().data;
  const presence = usePresence(undefined, { enabled: !!status?.initialized }).data;
  if (!status) return <span className="grow" />;
  if (!status.initialized)
    return (
      <Light tone="warn" view="setup">
        Not set up
      </Light>
    );
  if (status.hooks === "silent")
    return (
      <Light tone="bad" view="setup">
        Not protected
      </Light>
    );
  if (presence?.working)
    return (
      <Light tone="good" view="activity">
        Agent working
      </Light>
    );
  if (!presence?.last_hook)
    return (
      <Light tone="neutral" view="setup">
        No agent yet
      </Light>
    );
  return (
    <Light tone="neutral" view="activity">
      Last hook <TimeAgo time={presence.last_hook} />
    </Light>
  );
}

function Light({
  tone,
  view,
  children,
}: {
  tone: Tone;
  view: "setup" | "activity";
  children: React.ReactNode;
}) {
  return (
    <button
      type="button"
      className="sidebar-item presence row"
      data-tone={tone}
      onClick={() => showView(view)}
    >
      <span className="truncate">{children}</span>
    </button>
  );
}
