import { Bot, CornerDownRight, MessageSquare, MessagesSquare } from "lucide-react";
import { useState } from "react";
import type { ConversationSummary } from "../../api/bindings";
import {
  CONVERSATIONS_AT_ONCE,
  TURNS_AT_ONCE,
  useConversations,
  useTurns,
} from "../../api/history";
import { Badge } from "../../components/Badge";
import { Button } from "../../components/Button";
import { count, dateAndTime } from "../../components/format";
import { hostNames } from "../../components/hosts";
import { Item, Sheet, Split } from "../../components/layout";
import { Empty, Loaded } from "../../components/states";
import { TimeAgo } from "../../components/text";
import { useFirst } from "../../components/useFirst";
import { VirtualList } from "../../components/VirtualList";
import { showView } from "../../shell/navigation";
import { NoMatch } from "./NoMatch";
import { showConversation, usePlace } from "./place";
import { Turn } from "./Turn";

const titleOf = ({ title }: ConversationSummary) => title || "A conversation with no prompt";

export function Conversations({ search }: { search: string }) {
  const [most, setMost] = useState(CONVERSATIONS_AT_ONCE);
  const found = useConversations({ filter: { search }, most }, { keepPrevious: true });
  const first = useFirst(found.data?.items[0]?.id, found.isFetching);
  const wanted = usePlace().conversation ?? first;
  return (
    <Loaded query={found}>
      {({ items, more }) => {
        if (items.length === 0) return search ? <NoMatch /> : <NoAgentYet />;
        const onEnd = () => more && setMost(items.length + CONVERSATIONS_AT_ONCE);
        return <Browser conversations={items} wanted={wanted} search={search} onEnd={onEnd} />;
      }}
    </Loaded>
  );
}

const NoAgentYet = () => (
  <Empty
    icon={MessagesSquare}
    title="No agent has worked here yet"
    actions={<Button onClick={() => showView("setup")}>Check the wiring</Button>}
  >
    Give your agent a prompt in this project. Each turn shows here, with its commands, checks and
    changed files.
  </Empty>
);

type BrowserProps = {
  conversations: ConversationSummary[];
  wanted?: string;
  search: string;
  onEnd: () => void;
};

function Browser({ conversations, wanted, search, onEnd }: BrowserProps) {
  const index = conversations.findIndex(({ id }) => id === wanted);
  // A link may lead to one that is further down than the list has been read.
  const linked = useConversations(
    { filter: { conversation: wanted, search }, most: 1 },
    { enabled: index < 0 },
  );
  const chosen =
    conversations[index] ?? (linked.data && (linked.data.items[0] ?? conversations[0]));
  const select = ({ id }: ConversationSummary) => showConversation(id);
  const list = (
    <VirtualList
      label="Conversations"
      items={conversations}
      keyOf={({ id }) => id}
      rowHeight={62}
      selection={{ index: chosen ? conversations.indexOf(chosen) : -1, select }}
      onEnd={onEnd}
    >
      {(each) => (
        <Item data-tall data-ruled selected={each === chosen} onClick={() => select(each)}>
          {each.parent ? (
            <CornerDownRight className="faint" />
          ) : (
            <MessageSquare className="faint" />
          )}
          <span className="grow conversation-row">
            <strong className="clamp">{titleOf(each)}</strong>
            <span className="row">
              <span className="meta grow truncate">
                {each.parent && "Subagent · "}
                {count(each.turns, "turn")} · <TimeAgo time={each.seen_at} />
              </span>
              {each.working && (
                <Badge tone="good" icon={Bot}>
                  Working
                </Badge>
              )}
            </span>
          </span>
        </Item>
      )}
    </VirtualList>
  );
  return (
    <Split list={list}>
      {chosen && <Conversation key={chosen.id} conversation={chosen} search={search} />}
    </Split>
  );
}

function Conversation({
  conversation,
  search,
}: {
  conversation: ConversationSummary;
  search: string;
}) {
  const { id, host, model, parent, started_at } = conversation;
  const { turn: linked } = usePlace();
  const [most, setMost] = useState(TURNS_AT_ONCE);
  const turns = useTurns({ filter: { conversation: id, search }, most }, { keepPrevious: true });
  const { items = [], more = false } = turns.data ?? {};
  const unread = linked && more && !search && !items.some((turn) => turn.id === linked);
  if (unread && items.length === most) setMost(most * 4);
  return (
    <Sheet>
      <div className="stack">
        <p className="facts">
          <span>{hostNames[host]}</span>
          {model && <span>{model}</span>}
          <span>Began {dateAndTime(started_at)}</span>
          {parent && (
            <button type="button" className="link" onClick={() => showConversation(parent)}>
              Started by another agent
            </button>
          )}
        </p>
        <Loaded query={turns}>
          {() =>
            items.map((turn, index) => (
              <Turn
                key={turn.id}
                turn={turn}
                search={search}
                linked={turn.id === linked}
                opened={linked && !search ? turn.id === linked : index === 0}
              />
            ))
          }
        </Loaded>
        {more && <Button onClick={() => setMost(most * 4)}>Show earlier turns</Button>}
      </div>
    </Sheet>
  );
}
