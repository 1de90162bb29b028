import type { ProjectStatus } from "../../api/bindings";
import { useOpenProject, useStatus } from "../../api/project";
import { Button } from "../../components/Button";
import { Page, Sheet } from "../../components/layout";
import { Loaded, Notice } from "../../components/states";
import { Sentence } from "../../components/text";
import { ReverifyButton } from "../../plan/checks";
import { showView } from "../../shell/navigation";
import { SetUpButton } from "../../shell/StoreGate";
import { RunControls } from "../runner/RunControls";
import { Features } from "./Features";
import { NeedsYou } from "./NeedsYou";
import { PhaseTrack } from "./PhaseTrack";
import { Progress } from "./Progress";
import { Recent } from "./Recent";
import "./Overview.css";

export function Overview() {
  const query = useStatus();
  const runnable = query.data?.initialized && query.data.tasks.length > 0;
  return (
    <Page
      title="Overview"
      actions={
        <>
          <ReverifyButton />
          {runnable && <RunControls />}
        </>
      }
    >
      <Loaded query={query}>
        {(status) => (
          <Sheet wide>
            <Warnings status={status} />
            <div className="overview">
              <div>
                <Progress status={status} />
                <Features status={status} />
              </div>
              <div>
                <PhaseTrack status={status} />
                {status.initialized && <NeedsYou />}
              </div>
              {status.initialized && <Recent />}
            </div>
          </Sheet>
        )}
      </Loaded>
    </Page>
  );
}

function Warnings({ status }: { status: ProjectStatus }) {
  const gone = useOpenProject()?.present === false;
  if (gone) {
    return (
      <Notice
        tone="bad"
        actions={<Button onClick={() => showView("backups")}>Open backups</Button>}
      >
        <strong>This project's folder is gone.</strong> Restoring a backup brings it back.
      </Notice>
    );
  }
  return (
    <div className="stack overview-warnings">
      {!status.initialized && (
        <Notice tone="accent" actions={<SetUpButton />}>
          <strong>Ballast is not set up here.</strong> Until it is, nothing is backed up and no task
          is proven.
        </Notice>
      )}
      {status.warnings.map((warning) => (
        <Notice key={warning}>
          <Sentence text={warning} />
        </Notice>
      ))}
    </div>
  );
}
