import { Button } from "../../components/Button";
import { Sheet } from "../../components/layout";
import { useDoctor } from "./doctor";
import { Findings } from "./Findings";
import { Heading } from "./Heading";
import { InitForm, useInit } from "./Init";

export function FirstSetup() {
  const init = useInit();
  const others = useDoctor().data?.checks.filter(
    ({ status, mend }) => status !== "ok" && mend !== "init",
  );
  return (
    <Sheet>
      <Heading
        title="Set up Ballast in this project"
        action={
          <Button
            variant="primary"
            busy={init.job.running}
            disabled={!init.preview.isSuccess}
            onClick={init.run}
          >
            Set up Ballast
          </Button>
        }
      >
        This wires the agent's hooks and takes the first backup. Your own hooks stay.
      </Heading>
      <InitForm {...init} />
      <Findings title="Also found" findings={others ?? []} />
    </Sheet>
  );
}
