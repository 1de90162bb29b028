import { PlugZap } from "lucide-react";
import type { ReactNode } from "react";
import { useStatus } from "../api/project";
import { Button } from "../components/Button";
import { Page } from "../components/layout";
import { Empty } from "../components/states";
import { showView } from "./navigation";

/** Stands in for a view that has nothing to show until Ballast is set up. */
export function StoreGate({ title, children }: { title: string; children: ReactNode }) {
  if (useStatus().data?.initialized !== false) return children;
  return (
    <Page title={title}>
      <Empty icon={PlugZap} title="Ballast is not set up here yet" actions={<SetUpButton />}>
        Setting it up wires the agent's hooks and takes the first backup. From then on, every change
        is recorded.
      </Empty>
    </Page>
  );
}

export const SetUpButton = () => (
  <Button variant="primary" onClick={() => showView("setup")}>
    Set up Ballast
  </Button>
);
