import { Check, X } from "lucide-react";
import { type MouseEvent, useState } from "react";
import type { ProjectRequest } from "../../api/bindings";
import { useAction } from "../../api/hooks";
import { Button } from "../../components/Button";
import { TextArea } from "../../components/fields";
import { announce } from "../../components/toast";
import { useActions } from "../../shell/actions";
import { requestKey, requestLook } from "./requests";

/** A half-written note outlives a look at another request or view. */
const drafts = new Map<string, string>();

export function Answer({ request }: { request: ProjectRequest }) {
  const { id, root, subject } = request;
  const look = requestLook(request);
  const [note, setNote] = useState(drafts.get(requestKey(request)) ?? "");
  const onSuccess = () => announce("Your answer is queued for the agent.", undefined, "answer");
  const approve = useAction("approve", { root, onSuccess });
  const reject = useAction("reject", { root, onSuccess });
  const always = useAction("always_allow", { root, onSuccess });
  const given = [approve, reject, always].some((answer) => answer.isPending || answer.isSuccess);
  const give = (answer: typeof approve) => given || answer.mutate({ id, note });
  useActions([
    { title: look.approve, icon: Check, keys: "mod+enter", run: () => give(approve) },
    { title: look.reject, icon: X, keys: "mod+shift+enter", run: () => give(reject) },
  ]);
  const button = (answer: typeof approve) => ({
    busy: answer.isPending,
    // The second half of a double click would land on the next request.
    onClick: (event: MouseEvent) => event.detail < 2 && give(answer),
  });
  function write(text: string) {
    drafts.set(requestKey(request), text);
    setNote(text);
  }
  const forGood = subject.kind === "path" || (subject.kind === "command" && !subject.shortened);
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
        <div className="row wrap">
          <span className="grow faint">{look.meaning}</span>
          <div className="row">
            <Button {...button(reject)}>{look.reject}</Button>
            {forGood && <Button {...button(always)}>Always allow</Button>}
            <Button variant="primary" {...button(approve)}>
              {look.approve}
            </Button>
          </div>
        </div>
      </div>
    </footer>
  );
}
