import { useDeferredValue, useState } from "react";
import { SearchInput } from "../../components/fields";
import { Page } from "../../components/layout";
import { Tabs } from "../../components/Tabs";
import { Conversations } from "./Conversations";
import { Log } from "./Log";
import { LogFile } from "./LogFile";
import { showActivity, tabs, usePlace } from "./place";
import "./Activity.css";

export function Activity() {
  const { tab } = usePlace();
  const [typed, setTyped] = useState("");
  const search = useDeferredValue(typed.trim());
  return (
    <Page
      title="Activity"
      tabs={
        <Tabs
          label="Activity"
          value={tab}
          tabs={tabs}
          onChange={(next) => showActivity({ tab: next })}
        />
      }
      actions={<SearchInput label="Search" value={typed} onChange={setTyped} />}
    >
      {tab === "conversations" ? (
        <Conversations search={search} />
      ) : tab === "log" ? (
        <Log search={search} />
      ) : (
        <LogFile key={tab} file={tab} search={search} />
      )}
    </Page>
  );
}
