// The project's own records as they are on disk: the two logs, and the agent's guide.

import { FileText } from "lucide-react";
import { useState } from "react";
import type { LogFile as File, LogText } from "../../api/bindings";
import { query } from "../../api/hooks";
import type { Tone } from "../../components/Badge";
import { Button } from "../../components/Button";
import { FileView } from "../../components/DiffView";
import { matcher } from "../../components/search";
import { Empty, Loaded } from "../../components/states";
import { NoMatch } from "./NoMatch";

const useLogFile = query("log_file", ["logs"]);
const AT_FIRST = 150;

const whenEmpty: Record<File, [string, string]> = {
  progress: [
    "No progress yet",
    "Finished tasks, your answers and the agent's notes are added here.",
  ],
  errors: ["No errors", "When a task's check fails, a summary of it is added here."],
  agents: ["There is no AGENTS.md", "Write one to tell every agent how this project works."],
};

const tones: Record<string, Tone> = { DONE: "good", FAILED: "bad", BLOCKED: "bad", LEAD: "accent" };

export function LogFile({ file, search }: { file: File; search: string }) {
  return (
    <Loaded query={useLogFile({ file })}>
      {(log) =>
        log.text.trim() === "" ? (
          <Empty icon={FileText} title={whenEmpty[file][0]}>
            {whenEmpty[file][1]}
          </Empty>
        ) : file === "agents" && !search ? (
          <div className="scroll log-guide">
            <FileView path="AGENTS.md" text={log.text.trimEnd()} />
          </div>
        ) : (
          <Entries log={log} search={search} />
        )
      }
    </Loaded>
  );
}

/** An entry is a line with the indented lines below it. The newest is last, and in view. */
function Entries({ log: { text, cut }, search }: { log: LogText; search: string }) {
  const [most, setMost] = useState(AT_FIRST);
  const matches = matcher(search);
  const entries = [
    ...text
      .trimEnd()
      .split(/\r?\n(?=\S)/)
      .entries(),
  ].filter(([, entry]) => matches(entry));
  if (entries.length === 0) return <NoMatch />;
  return (
    <div className="scroll log-file">
      <div role="log" className="mono prose">
        {entries.length > most ? (
          <Button onClick={() => setMost(most * 4)}>Show earlier entries</Button>
        ) : (
          cut && <p className="faint">The file is long, and this is only its end.</p>
        )}
        {entries.slice(-most).map(([place, entry]) => (
          <Entry key={place} text={entry} />
        ))}
      </div>
    </div>
  );
}

function Entry({ text }: { text: string }) {
  const [head, time, tag] = /^\[([^\]\n]+)\] \[([A-Z-]+)\]/.exec(text) ?? [];
  if (!head || !tag) return <p>{text}</p>;
  return (
    <p data-tone={tones[tag] ?? "neutral"}>
      <span className="faint">{time}</span> <b className="toned">{tag}</b>
      {text.slice(head.length)}
    </p>
  );
}
