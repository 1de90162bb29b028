import { Check, CheckCheck, Clock, X } from "lucide-react";
import type { ProjectRequest } from "../../api/bindings";
import { Badge, LookBadge } from "../../components/Badge";
import { Section, Sheet } from "../../components/layout";
import { Notice } from "../../components/states";
import { Sentence, TimeAgo } from "../../components/text";
import { Answer } from "./Answer";
import { Evidence } from "./Evidence";
import { requestLooks } from "./requests";

export function RequestDetail({ request }: { request: ProjectRequest }) {
  return (
    <>
      <Sheet>
        <header className="stack">
          <div className="row">
            <LookBadge look={requestLooks[request.kind]} />
            <span className="meta grow truncate">
              {request.project} · <TimeAgo time={request.opened_at} />
            </span>
          </div>
          <h2 className="request-reason prose">
            <Sentence text={request.reason} />
          </h2>
        </header>
        {request.state !== "open" && <GivenAnswer request={request} />}
        <Evidence request={request} />
      </Sheet>
      {request.state === "open" && <Answer request={request} />}
    </>
  );
}

function GivenAnswer({ request }: { request: ProjectRequest }) {
  return (
    <Section title="Your answer" actions={<AnswerBadges request={request} />}>
      <p className={request.note ? "prose" : "faint"}>{request.note ?? "You left no note."}</p>
      {request.delivery === "queued" && (
        <Notice tone="neutral" icon={Clock}>
          An answer cannot wake an idle agent. It is passed on when the agent next works.
        </Notice>
      )}
    </Section>
  );
}

export function AnswerBadges({ request: { state, delivery } }: { request: ProjectRequest }) {
  return (
    <>
      {state === "approved" && (
        <Badge tone="good" icon={Check}>
          Approved
        </Badge>
      )}
      {state === "rejected" && (
        <Badge tone="bad" icon={X}>
          Rejected
        </Badge>
      )}
      {delivery === "queued" && (
        <Badge tone="warn" icon={Clock}>
          Queued
        </Badge>
      )}
      {delivery === "delivered" && <Badge icon={CheckCheck}>Delivered</Badge>}
    </>
  );
}
