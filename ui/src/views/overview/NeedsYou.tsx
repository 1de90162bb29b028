import { CircleCheck } from "lucide-react";
import { useInbox } from "../../api/project";
import { LookIcon } from "../../components/Badge";
import { Card, Item, Line, Section } from "../../components/layout";
import { Sentence, TimeAgo } from "../../components/text";
import { showView, useNavigation } from "../../shell/navigation";
import { requestKey, requestLook, requestReason } from "../inbox/requests";

const MOST = 4;

export function NeedsYou() {
  const root = useNavigation((state) => state.root);
  const open = useInbox().data?.open.filter((request) => request.root === root);
  if (!open) return null;
  return (
    <Section title="Needs you" note={open.length || null}>
      <Card>
        {open.slice(0, MOST).map((request) => (
          <Item key={request.id} data-tall onClick={() => showView("inbox", requestKey(request))}>
            <LookIcon look={requestLook(request)} />
            <span className="grow clamp">
              <Sentence text={requestReason(request)} />
            </span>
            <span className="meta">
              <TimeAgo time={request.opened_at} />
            </span>
          </Item>
        ))}
        {open.length > MOST && (
          <Item onClick={() => showView("inbox")}>
            <span className="soft">{open.length - MOST} more in the inbox</span>
          </Item>
        )}
        {open.length === 0 && (
          <Line>
            <CircleCheck className="toned" data-tone="good" />
            <span className="soft">Nothing is waiting for you.</span>
          </Line>
        )}
      </Card>
    </Section>
  );
}
