import { Check } from "lucide-react";
import { useEffect } from "react";
import { call } from "../../api/client";
import { cache, query, useAction } from "../../api/hooks";
import { Button } from "../../components/Button";
import { Section } from "../../components/layout";
import { Sentence, TimeAgo } from "../../components/text";
import { useNavigation } from "../../shell/navigation";
import { kindIcons } from "../activity/looks";
import { showActivity } from "../activity/place";

const useRecent = query("recent", ["activity"]);
const AT_LEAST = 6;
const AT_MOST = 15;

export function Recent() {
  const { events = [], unseen = 0 } = useRecent().data ?? {};
  const markSeen = useAction("mark_seen", { changes: ["activity"] });
  useSeenOnLeaving();
  return (
    <Section
      title={unseen > 0 ? "Since you last looked" : "Lately"}
      actions={
        unseen > 0 && (
          <Button variant="ghost" icon={Check} onClick={() => markSeen.mutate()}>
            Mark seen
          </Button>
        )
      }
    >
      <ol className="timeline">
        {events
          .slice(0, Math.max(Math.min(unseen, AT_MOST), AT_LEAST))
          .map(({ id, kind, summary, at }, index) => {
            const Icon = kindIcons[kind];
            return (
              <li key={id} data-tone={index < unseen ? "accent" : "neutral"}>
                <span>
                  <Icon />
                </span>
                <p className="grow clamp" title={summary}>
                  <Sentence text={summary} />
                </p>
                <span className="meta">
                  <TimeAgo time={at} />
                </span>
              </li>
            );
          })}
      </ol>
      <div>
        <Button onClick={() => showActivity({ tab: "log" })}>All activity</Button>
      </div>
    </Section>
  );
}

/** What was on screen when the lead went to another view or another window has been seen. */
function useSeenOnLeaving() {
  const root = useNavigation((state) => state.root);
  useEffect(() => {
    function seen() {
      const unseen = cache.getQueryData(useRecent.options(undefined, root).queryKey)?.unseen;
      if (unseen) call("mark_seen", undefined, { root }).catch(() => {});
    }
    addEventListener("blur", seen);
    return () => {
      removeEventListener("blur", seen);
      seen();
    };
  }, [root]);
}
