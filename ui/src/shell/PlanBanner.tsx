import { useStatus } from "../api/project";
import { Notice } from "../components/states";
import { Sentence } from "../components/text";

/** Above every view while the plan on disk is damaged. */
export function PlanBanner() {
  const damage = useStatus().data?.damage;
  if (!damage) return null;
  return (
    <Notice tone="bad">
      <Sentence text={damage.message} />{" "}
      <span className="soft">You are looking at its last good version.</span>
    </Notice>
  );
}
