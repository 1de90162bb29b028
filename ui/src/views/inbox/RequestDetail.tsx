import { Check, CheckCheck, Clock, X } from "lucide-react";
import type { ProjectRequest } from "../../api/bindings";
import { Badge, LookBadge } from "../../components/Badge";
import { Section, Sheet } from "../../components/layout";
import { Notice } from "../../components/states";
import { Sentence, TimeAgo } from "../../components/text";
import { showConversation } from "../activity/place";
import { Answer } from "./Answer";
import { Evidence } from "./Evidence";
import { enterProject } from "./enter";
import { requestLook, requestReason, requestTitle } from "./requests";

export function RequestDetail({ request }: { request: ProjectRequest }) {
  const { conversation } = request;
  async function follow(id: string) {
    if (await enterProject(request)) showConversation(id);
  }
  return (
    <>
      <Sheet>
        <header className="stack request-head">
          <div className="row">
            <LookBadge look={requestLook(request)} />
            <p className="facts">
              <span>{request.project}</span>
              <TimeAgo time={request.opened_at} />
              {conversation && (
                <button type="button" className="link" onClick={() => follow(conversation)}>
                  Conversation
                </button>
              )}
            </p>
          </div>
          <h2 className="clamp">{requestTitle(request)}</h2>
          <p className="soft prose">
            <Sentence text={requestReason(request)} />
          </p>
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
