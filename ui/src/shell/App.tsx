import { useEffect } from "react";
import { Boundary } from "../components/states";
import { Toasts } from "../components/toast";
import { PlanEditing } from "../plan/PlanEditing";
import { panes, views } from "../views";
import { NewPlan } from "../views/welcome/NewPlan";
import { Welcome } from "../views/welcome/Welcome";
import { finishOpening } from "./connect";
import { useNavigation } from "./navigation";
import { Palette } from "./Palette";
import { PlanBanner } from "./PlanBanner";
import { useReadAhead } from "./readAhead";
import { Shortcuts } from "./Shortcuts";
import { Sidebar } from "./Sidebar";
import { StoreGate } from "./StoreGate";
import { useShellActions } from "./shellActions";
import "./shell.css";

export function App() {
  const root = useNavigation((state) => state.root);
  useShellActions();
  useEffect(finishOpening, []);
  useReadAhead(root);
  return (
    <>
      {root ? <ProjectWindow key={root} /> : <Welcome />}
      <NewPlan />
      <Palette />
      <Shortcuts />
      <Toasts />
    </>
  );
}

function ProjectWindow() {
  const view = useNavigation((state) => state.view);
  const { Screen, needsStore, title } = views[view];
  return (
    <div className="shell">
      <Sidebar />
      <div className="stage">
        <main>
          <PlanBanner />
          <PlanEditing />
          <Boundary key={view}>
            {needsStore ? (
              <StoreGate title={title}>
                <Screen />
              </StoreGate>
            ) : (
              <Screen />
            )}
          </Boundary>
        </main>
        <DetailPane />
      </div>
    </div>
  );
}

function DetailPane() {
  const detail = useNavigation((state) => state.detail);
  const Pane = detail && panes[detail.kind];
  if (!Pane) return null;
  return (
    <div className="detail">
      <Boundary key={`${detail.kind} ${detail.id}`}>
        <Pane id={detail.id} />
      </Boundary>
    </div>
  );
}
