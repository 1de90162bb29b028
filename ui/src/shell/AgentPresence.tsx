import type { ReactNode } from "react";
import { query } from "../api/hooks";
import { useStatus } from "../api/project";
import type { Tone } from "../components/Badge";
import { TimeAgo } from "../components/text";
import { showView } from "./navigation";

const usePresence = query("presence", ["activity"]);

/** A cancelled turn fires no hook, so only asking again shows that it has gone quiet. */
const WHILE_WORKING = 60_000;

type Agent = { tone: Tone; view: "setup" | "activity"; brief: string; detail: ReactNode };

/** Whether an agent is working now, and when a hook last fired. */
export function useAgent(): Agent | undefined {
  const status = useStatus().data;
  const presence = usePresence(undefined, {
    enabled: !!status?.initialized,
    again: (known) => !!known?.working && WHILE_WORKING,
  }).data;
  if (status?.initialized === false)
    return { tone: "warn", view: "setup", brief: "Not set up", detail: "no hooks are wired" };
  if (!status || !presence) return undefined;
  const detail = presence.last_hook ? (
    <>
      last hook <TimeAgo time={presence.last_hook} />
    </>
  ) : (
    "no hook has fired"
  );
  if (status.hooks === "silent")
    return { tone: "bad", view: "setup", brief: "Not protected", detail };
  if (presence.working) return { tone: "good", view: "activity", brief: "Agent working", detail };
  return presence.last_hook
    ? { tone: "neutral", view: "activity", brief: "Agent idle", detail }
    : { tone: "neutral", view: "setup", brief: "No agent yet", detail };
}

export function AgentPresence() {
  const agent = useAgent();
  if (!agent) return <span className="grow" />;
  return (
    <button
      type="button"
      className="sidebar-item presence row"
      onClick={() => showView(agent.view)}
    >
      <span className="light" data-tone={agent.tone} />
      <span className="truncate">{agent.brief}</span>
    </button>
  );
}
