import { useState } from "react";
import { useJob } from "../../api/jobs";
import { useStatus } from "../../api/project";
import { Page } from "../../components/layout";
import { Tabs } from "../../components/Tabs";
import { showView, useNavigation } from "../../shell/navigation";
import { FirstSetup } from "./FirstSetup";
import { Settings } from "./Settings";
import { Wiring } from "./Wiring";
import "./Setup.css";

const tabs = [
  { value: "wiring", label: "Wiring" },
  { value: "settings", label: "Settings" },
];

export function Setup() {
  const tab = useNavigation((state) => state.focus ?? "wiring");
  // Before setting up, a damaged plan gives no status at all.
  const { data, isPending } = useStatus();
  const initialized = !!data?.initialized;
  // The store exists from the first moment of setting up, and the form stays until the last.
  const { running } = useJob("init");
  const [setUp, setSetUp] = useState(initialized);
  if (!running && setUp !== initialized) setSetUp(initialized);
  if (!setUp) return <Page title="Setup">{!isPending && <FirstSetup />}</Page>;
  return (
    <Page
      title="Setup"
      tabs={
        <Tabs label="Setup" value={tab} tabs={tabs} onChange={(next) => showView("setup", next)} />
      }
    >
      {tab === "settings" ? <Settings /> : <Wiring />}
    </Page>
  );
}
