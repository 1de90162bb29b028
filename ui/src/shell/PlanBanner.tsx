import { Wrench } from "lucide-react";
import type { PlanDamage } from "../api/bindings";
import { query, useAction } from "../api/hooks";
import { useStatus } from "../api/project";
import { Button } from "../components/Button";
import { Notice } from "../components/states";
import { Sentence } from "../components/text";
import { announce } from "../components/toast";

const useDamage = query("plan_damage", ["plan", "tasks"]);

/** Above every view while the plan on disk is damaged, or has lost an edit of the lead's. */
export function PlanBanner() {
  const damage = useDamage(undefined, { enabled: !!useStatus().data?.initialized }).data;
  return damage ? <Damage damage={damage} /> : null;
}

function Damage({ damage: { error, reverted, repairable, acceptable } }: { damage: PlanDamage }) {
  const repair = useAction("repair_plan", {
    onSuccess: () => announce("The plan is repaired. What it replaced is in the PRD's history."),
  });
  const accept = useAction("accept_plan");
  const actions = (
    <>
      {acceptable && (
        <Button busy={accept.isPending} onClick={() => accept.mutate()}>
          Keep it as it is
        </Button>
      )}
      {repairable && (
        <Button
          variant="primary"
          icon={Wrench}
          busy={repair.isPending}
          onClick={() => repair.mutate()}
        >
          {reverted ? "Make my edit again" : "Repair"}
        </Button>
      )}
    </>
  );
  return (
    <Notice tone={reverted ? "warn" : "bad"} actions={actions}>
      <Sentence text={error.message} />{" "}
      {!reverted && (
        <span className="soft">
          {repairable
            ? "You are looking at its last good version."
            : "Ballast has seen no good version, so mend it in the PRD's JSON tab."}
        </span>
      )}
    </Notice>
  );
}
