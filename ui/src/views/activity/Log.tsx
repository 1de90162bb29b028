// Every event and tool call, newest first.

import { useState } from "react";
import type { LogEntry } from "../../api/bindings";
import { query } from "../../api/hooks";
import { moment } from "../../components/format";
import { Line } from "../../components/layout";
import { Loaded } from "../../components/states";
import { Sentence } from "../../components/text";
import { VirtualList } from "../../components/VirtualList";
import { showTask } from "../../shell/navigation";
import { kindIcons } from "./looks";
import { NoMatch } from "./NoMatch";
import { showConversation } from "./place";

const useLog = query("log", ["activity"]);
const AT_FIRST = 100;

export function Log({ search }: { search: string }) {
  const [most, setMost] = useState(AT_FIRST);
  return (
    <Loaded query={useLog({ filter: { search }, most }, { keepPrevious: true })}>
      {({ items, more }) =>
        items.length === 0 ? (
          <NoMatch />
        ) : (
          <VirtualList
            key={search}
            label="Everything that happened"
            items={items}
            keyOf={({ id }) => id}
            rowHeight={37}
            onEnd={() => more && setMost(items.length * 2)}
          >
            {(entry) => <Entry {...entry} />}
          </VirtualList>
        )
      }
    </Loaded>
  );
}

function Entry({ kind, summary, at, task, conversation, turn }: LogEntry) {
  const Icon = kindIcons[kind];
  return (
    <Line data-tall data-ruled data-entry>
      <Icon className="faint" role="img" aria-label={kind} />
      <span className="grow clamp" title={summary}>
        {turn ? <code className="soft">{summary}</code> : <Sentence text={summary} />}
      </span>
      <span className="facts">
        {task && (
          <button type="button" className="link" onClick={() => showTask(task)}>
            Task {task}
          </button>
        )}
        {conversation && (
          <button
            type="button"
            className="link"
            onClick={() => showConversation(conversation, turn)}
          >
            Conversation
          </button>
        )}
        <span>{moment(at)}</span>
      </span>
    </Line>
  );
}
