// What lint has found in the plan.

import { CircleAlert, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { CardId, LintProblem, LintSeverity } from "../api/bindings";
import { useLint } from "../api/plan";
import { Badge, type Look, LookIcon } from "../components/Badge";
import { Button } from "../components/Button";
import { Dialog } from "../components/Dialog";
import { count } from "../components/format";
import { Item, Line } from "../components/layout";
import { Notice } from "../components/states";
import { Sentence } from "../components/text";
import { VirtualList } from "../components/VirtualList";
import { useActions } from "../shell/actions";
import { nameOf, showCard } from "./cards";
import "./editors.css";

const looks: Record<LintSeverity, Look> = {
  error: { label: "Error", icon: CircleAlert, tone: "bad" },
  warning: { label: "Warning", icon: TriangleAlert, tone: "warn" },
};

const worst = (problems: LintProblem[]) =>
  looks[problems.some(({ severity }) => severity === "error") ? "error" : "warning"];

/** For a view's title bar. Nothing while the plan is clean. */
export function ProblemsButton() {
  const [open, setOpen] = useState(false);
  // An empty plan's views already say what to do.
  const problems = useLint().data?.problems.filter(({ code }) => code !== "no_tasks") ?? [];
  const title = "Show the plan's problems";
  useActions(problems.length > 0 ? [{ title, icon: TriangleAlert, run: () => setOpen(true) }] : []);
  if (problems.length === 0) return null;
  const words = count(problems.length, "problem");
  return (
    <>
      <Button variant="ghost" aria-label={words} title={title} onClick={() => setOpen(true)}>
        <LookIcon look={worst(problems)} />
        {problems.length}
      </Button>
      {open && (
        <ProblemList
          title={`${words} in the plan`}
          problems={problems}
          onClose={() => setOpen(false)}
        />
      )}
    </>
  );
}

type ListProps = { title: string; problems: LintProblem[]; onClose: () => void };

function ProblemList({ title, problems, onClose }: ListProps) {
  const rows = problems.map((problem, key) => ({ ...problem, key }));
  return (
    <Dialog
      wide
      title={title}
      description="An error stops the loop or misleads it. A warning is worth a look."
      onClose={onClose}
    >
      <div className="card problem-list">
        <VirtualList label="Problems" items={rows} keyOf={(row) => row.key} rowHeight={36}>
          {({ severity, message, card }) => {
            const text = (
              <>
                <LookIcon look={looks[severity]} />
                <span className="grow prose">
                  <Sentence text={message} />
                </span>
              </>
            );
            if (!card) return <Line data-tall>{text}</Line>;
            const open = () => {
              onClose();
              showCard(card);
            };
            return (
              <Item data-tall onClick={open}>
                {text}
              </Item>
            );
          }}
        </VirtualList>
      </div>
    </Dialog>
  );
}

export function ProblemsBadge({ problems }: { problems: LintProblem[] }) {
  if (problems.length === 0) return null;
  const { tone, icon } = worst(problems);
  const messages = problems.slice(0, 8).map(({ message }) => message);
  return (
    <Badge tone={tone} icon={icon} title={messages.join("\n")}>
      {problems.length}
    </Badge>
  );
}

export function CardProblems({ card }: { card: CardId }) {
  const all = useLint().data?.problems ?? [];
  const own = all.filter((problem) => problem.card && nameOf(problem.card) === nameOf(card));
  return own.map(({ severity, message }) => (
    <Notice key={message} tone={looks[severity].tone} icon={looks[severity].icon}>
      <Sentence text={message} />
    </Notice>
  ));
}
