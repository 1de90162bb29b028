import { Check, X } from "lucide-react";
import { useState } from "react";
import type { ProjectRequest } from "../../api/bindings";
import { useAction } from "../../api/hooks";
import { Button } from "../../components/Button";
import { TextArea } from "../../components/fields";
import { announce } from "../../components/toast";
import { useActions } from "../../shell/actions";
import { requestKey, requestLooks } from "./requests";

/** A half-written note outlives a look at another request or view. */
const drafts = new Map<string, string>();

export function Answer({ request }: { request: ProjectRequest }) {
  const { id, root, kind } = request;
  const look = requestLooks[kind];
  const [note, setNote] = useState(drafts.get(requestKey(request)) ?? "");
  const options = { root, onSuccess: () => announce("Your answer is queued for the agent.") };
  const approve = useAction("approve", options);
  const reject = useAction("reject", options);
  useActions([
    {
      title: look.approve,
      icon: Check,
      keys: "mod+enter",
      run: () => approve.mutate({ id, note }),
    },
    {
      title: look.reject,
      icon: X,
      keys: "mod+shift+enter",
      run: () => reject.mutate({ id, note }),
    },
  ]);
  function write(text: string) {
    drafts.set(requestKey(request), text);
    setNote(text);
  }
  return (
    <footer className="answer">
      <div className="stack">
        <div className="answer-note">
          <TextArea
            aria-label="Note for the agent"
            placeholder="A note for the agent (optional)"
            rows={2}
            value={note}
            onChange={(event) => write(event.target.value)}
          />
        </div>
        <div className="row">
          <span className="grow faint">{look.meaning}</span>
          <Button busy={reject.isPending} onClick={() => reject.mutate({ id, note })}>
            {look.reject}
          </Button>
          <Button
            variant="primary"
            busy={approve.isPending}
            onClick={() => approve.mutate({ id, note })}
          >
            {look.approve}
          </Button>
        </div>
      </div>
    </footer>
  );
}
