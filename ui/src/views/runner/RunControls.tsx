import { Pause, Play, Square } from "lucide-react";
import { useState } from "react";
import type { RunOrder } from "../../api/bindings";
import { useAction } from "../../api/hooks";
import { Button } from "../../components/Button";
import { useActions } from "../../shell/actions";
import { RunDialog } from "./RunDialog";
import { useRunner } from "./runner";

/** Run, or else Pause and Stop. They reach a runner that was started in a terminal too. */
export function RunControls() {
  const runner = useRunner().data;
  const [asking, setAsking] = useState(false);
  const { mutate } = useAction("order_runner", { changes: ["activity"] });
  const order = (order: RunOrder) => () => mutate({ order });
  const controls =
    runner?.stage === "idle"
      ? [{ label: "Run", title: "Run the plan", icon: Play, run: () => setAsking(true) }]
      : [
          runner?.order === "pause"
            ? { label: "Resume", title: "Resume the run", icon: Play, run: order("resume") }
            : { label: "Pause", title: "Pause the run", icon: Pause, run: order("pause") },
          { label: "Stop", title: "Stop the run", icon: Square, run: order("stop") },
        ];
  useActions(runner ? controls : []);
  if (!runner) return null;
  return (
    <>
      {controls.map(({ label, icon, run }) => (
        <Button
          key={label}
          variant={icon === Play ? "primary" : "plain"}
          icon={icon}
          disabled={runner.order === "stop"}
          onClick={run}
        >
          {label}
        </Button>
      ))}
      {asking && <RunDialog onClose={() => setAsking(false)} />}
    </>
  );
}
