import { CheckCheck, Clock, Inbox as InboxIcon } from "lucide-react";
import { useState } from "react";
import type { ProjectRequest, SharedInbox } from "../../api/bindings";
import { useInbox } from "../../api/project";
import { LookIcon } from "../../components/Badge";
import { Button } from "../../components/Button";
import { count } from "../../components/format";
import { Item, Page, Split } from "../../components/layout";
import { Empty, Loaded } from "../../components/states";
import { Tabs } from "../../components/Tabs";
import { TimeAgo } from "../../components/text";
import { VirtualList } from "../../components/VirtualList";
import { showView, useNavigation } from "../../shell/navigation";
import { AnswerBadges, RequestDetail } from "./RequestDetail";
import { requestKey, requestLook, requestTitle } from "./requests";
import "./Inbox.css";

type Tab = keyof SharedInbox;

export function Inbox() {
  const inbox = useInbox();
  const [tab, setTab] = useState<Tab>("open");
  const queued = inbox.data?.answered.filter(({ delivery }) => delivery === "queued").length ?? 0;
  const waiting = queued > 0 && (
    <Button variant="ghost" icon={Clock} onClick={() => setTab("answered")}>
      {count(queued, "answer")} not yet delivered
    </Button>
  );
  const tabs = [
    { value: "open", label: "Needs you", count: inbox.data?.open.length },
    { value: "answered", label: "Answered" },
  ] as const;
  return (
    <Page
      title="Inbox"
      tabs={<Tabs label="Requests" value={tab} tabs={tabs} onChange={setTab} />}
      actions={waiting}
    >
      <Loaded query={inbox}>{(data) => <Requests requests={data[tab]} tab={tab} />}</Loaded>
    </Page>
  );
}

function Requests({ requests, tab }: { requests: ProjectRequest[]; tab: Tab }) {
  const focus = useNavigation((state) => state.focus);
  const index = Math.max(
    0,
    requests.findIndex((request) => requestKey(request) === focus),
  );
  const chosen = requests[index];
  const select = (request: ProjectRequest) => showView("inbox", requestKey(request));
  if (!chosen) {
    return tab === "open" ? (
      <Empty icon={CheckCheck} tone="good" title="Nothing needs you">
        Blocked tasks, sign-offs and risky commands from all your projects arrive here, with a
        notification.
      </Empty>
    ) : (
      <Empty icon={InboxIcon} title="No answers yet">
        Once you answer a request, look here to see whether the agent has heard it.
      </Empty>
    );
  }
  const list = (
    <VirtualList
      label="Requests"
      items={requests}
      keyOf={requestKey}
      rowHeight={62}
      selection={{ index, select }}
    >
      {(request) => (
        <RequestRow
          request={request}
          selected={request === chosen}
          onClick={() => select(request)}
        />
      )}
    </VirtualList>
  );
  return (
    <Split list={list}>
      <RequestDetail key={requestKey(chosen)} request={chosen} />
    </Split>
  );
}

type RowProps = { request: ProjectRequest; selected: boolean; onClick: () => void };

function RequestRow({ request, ...rest }: RowProps) {
  const look = requestLook(request);
  return (
    <Item data-tall data-ruled {...rest}>
      <LookIcon look={look} />
      <span className="grow request-row">
        <strong className="clamp">{requestTitle(request)}</strong>
        <span className="meta truncate">
          {look.label} · {request.project} ·{" "}
          <TimeAgo time={request.answered_at ?? request.opened_at} />
        </span>
        {request.state !== "open" && (
          <span className="row wrap">
            <AnswerBadges request={request} />
          </span>
        )}
      </span>
    </Item>
  );
}
