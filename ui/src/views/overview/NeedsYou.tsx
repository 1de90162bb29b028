// What waits for the lead: requests, turns that ended without proof, and unrecorded changes.

import { CircleCheck, FileQuestion } from "lucide-react";
import { useState } from "react";
import type { TurnGap } from "../../api/bindings";
import { query, useAction } from "../../api/hooks";
import { useInbox } from "../../api/project";
import { LookIcon } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { Field, Input } from "../../components/fields";
import { count } from "../../components/format";
import { Card, Item, Line, Section } from "../../components/layout";
import { Some } from "../../components/Some";
import { Output, Sentence, TimeAgo } from "../../components/text";
import { showView, useNavigation } from "../../shell/navigation";
import { decisionLooks } from "../activity/looks";
import { showConversation } from "../activity/place";
import { requestKey, requestLook, requestReason, requestTitle } from "../inbox/requests";

const useGaps = query("gaps", ["activity"]);
const useDrift = query("drift", ["tasks", "logs"]);

export function NeedsYou() {
  const root = useNavigation((state) => state.root);
  const open = useInbox().data?.open.filter((request) => request.root === root);
  const gaps = useGaps().data;
  const drift = useDrift().data ?? [];
  if (!open || !gaps) return null;
  const total = open.length + gaps.length + Math.min(drift.length, 1);
  return (
    <Section title="Needs you" note={total || null}>
      <Card>
        <Some items={open} atFirst={5}>
          {(request) => (
            <Item key={request.id} data-tall onClick={() => showView("inbox", requestKey(request))}>
              <LookIcon look={requestLook(request)} />
              <Words title={requestTitle(request)} reason={requestReason(request)} />
              <span className="meta">
                <TimeAgo time={request.opened_at} />
              </span>
            </Item>
          )}
        </Some>
        <Some items={gaps} atFirst={3}>
          {(gap) => <Gap key={gap.turn} {...gap} />}
        </Some>
        {drift.length > 0 && <Drift paths={drift} />}
        {total === 0 && (
          <Line>
            <CircleCheck className="toned" data-tone="good" />
            <span className="soft">Nothing is waiting for you.</span>
          </Line>
        )}
      </Card>
    </Section>
  );
}

const Words = ({ title, reason }: { title: string; reason: string }) => (
  <span className="grow need-words">
    <strong className="truncate">{title}</strong>
    <span className="soft clamp">
      <Sentence text={reason} />
    </span>
  </span>
);

function Gap({ turn, conversation, prompt, verdict }: TurnGap) {
  const dismiss = useAction("dismiss_gap", { changes: ["activity"] });
  const look = decisionLooks[verdict.kind];
  return (
    <div className="row need-with-action">
      <Item data-tall onClick={() => showConversation(conversation, turn)}>
        <LookIcon look={look} />
        <Words title={prompt ? `${look.label}: ${prompt}` : look.label} reason={verdict.text} />
      </Item>
      <Button busy={dismiss.isPending} onClick={() => dismiss.mutate({ turn })}>
        Accept
      </Button>
    </div>
  );
}

function Drift({ paths }: { paths: string[] }) {
  const [noting, setNoting] = useState(false);
  return (
    <div className="row need-with-action">
      <Line data-tall>
        <FileQuestion className="toned" data-tone="warn" />
        <Words
          title={`${count(paths.length, "file")} changed with no task or note`}
          reason={paths.slice(0, 20).join(", ")}
        />
      </Line>
      <Button onClick={() => setNoting(true)}>Add a note…</Button>
      {noting && <DriftNote paths={paths} onClose={() => setNoting(false)} />}
    </div>
  );
}

function DriftNote({ paths, onClose }: { paths: string[]; onClose: () => void }) {
  const [text, setText] = useState("");
  const note = useAction("add_note", { onSuccess: onClose });
  return (
    <Dialog
      title="Say why these changed"
      description="The note goes into progress.txt, where the next agent reads it."
      action={{
        label: "Add the note",
        busy: note.isPending,
        disabled: !text.trim(),
        run: () => note.mutate({ text }),
      }}
      onClose={onClose}
    >
      <Field label="Note">
        {(id) => <Input id={id} value={text} onChange={({ target }) => setText(target.value)} />}
      </Field>
      <Output label="Files" text={paths.join("\n")} />
    </Dialog>
  );
}
