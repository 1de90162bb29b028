import { Play } from "lucide-react";
import type { AgentRun, ProjectStatus, RunnerStatus } from "../../api/bindings";
import { useStatus } from "../../api/project";
import { Badge, LookIcon } from "../../components/Badge";
import { Button } from "../../components/Button";
import { duration } from "../../components/format";
import { Card, Item, Line, Page, Section, Sheet } from "../../components/layout";
import { Loaded } from "../../components/states";
import { TallyMeter } from "../../components/Tally";
import { TaskIcon } from "../../components/TaskBadges";
import { Output, Sentence, TimeAgo } from "../../components/text";
import { showTask, showView } from "../../shell/navigation";
import { RunControls } from "./RunControls";
import { outcomeLooks, runnerLook, useRunner } from "./runner";
import "./Runner.css";

const MOST_READY = 6;

export function Runner() {
  const plan = useStatus().data;
  return (
    <Page title="Runner" actions={<RunControls />}>
      <Loaded query={useRunner()}>
        {(runner) => (
          <Sheet>
            <Headline runner={runner} plan={plan} />
            {runner.stage === "working" && (
              <Section title="What the agent is doing">
                <Output label="The agent's steps" text={runner.steps.join("\n") || "Starting…"} />
              </Section>
            )}
            {runner.runs.length > 0 && (
              <Section
                title="Agents"
                note={
                  runner.began && (
                    <>
                      Begun <TimeAgo time={runner.began} />
                    </>
                  )
                }
              >
                <Card>
                  {runner.runs
                    .map((run, index) => (
                      // biome-ignore lint/suspicious/noArrayIndexKey: a run has no id, and holds no state
                      <Run key={index} run={run} />
                    ))
                    .reverse()}
                </Card>
              </Section>
            )}
            {plan && runner.stage === "idle" && <Ready plan={plan} />}
          </Sheet>
        )}
      </Loaded>
    </Page>
  );
}

const unused = { label: "Let it work through the plan", icon: Play, tone: "accent" } as const;
const ABOUT =
  "Run gives each task to a fresh agent, and counts it as done only when its check has passed. A task that keeps failing is rolled back and comes to your inbox.";

function Headline({ runner, plan }: { runner: RunnerStatus; plan?: ProjectStatus }) {
  const { label, icon: Icon, tone } = runner.began ? runnerLook(runner) : unused;
  const needsLead = runner.stage === "waiting" || runner.end === "blocked";
  return (
    <div className="runner-headline stack" role="status" aria-label="The run">
      <div className="row">
        <span className="empty-icon" data-tone={tone}>
          <Icon />
        </span>
        <div className="grow">
          <h2>{label}</h2>
          <p className="soft">
            <Sentence text={runner.began ? runner.summary : ABOUT} />
          </p>
        </div>
        {runner.stage !== "idle" && runner.options.skip_permissions && (
          <Badge tone="warn">Permissions skipped</Badge>
        )}
        {needsLead && <Button onClick={() => showView("inbox")}>Open inbox</Button>}
      </div>
      {plan && !runner.options.goal && <TallyMeter tally={plan.tally} />}
    </div>
  );
}

function Run({ run: { task, attempt, began, ended, outcome, account } }: { run: AgentRun }) {
  const content = (
    <>
      <LookIcon look={outcomeLooks[outcome ?? "working"]} />
      <div className="grow">
        <p className="truncate">
          {task && <span className="meta">{task.id}</span>} {task?.title ?? "Every check, again"}
        </p>
        <p className="soft">
          <Sentence text={account} />
        </p>
      </div>
      {attempt > 1 && <Badge>Attempt {attempt}</Badge>}
      <span className="meta">{ended ? duration(ended - began) : <TimeAgo time={began} />}</span>
    </>
  );
  return task ? (
    <Item data-tall onClick={() => showTask(task.id)}>
      {content}
    </Item>
  ) : (
    <Line data-tall>{content}</Line>
  );
}

function Ready({ plan }: { plan: ProjectStatus }) {
  const ready = plan.tasks.filter((task) => task.ready);
  ready.sort((a, b) => Number(b.id === plan.next) - Number(a.id === plan.next));
  return (
    <Section title="Ready for an agent" note={ready.length || null}>
      <Card>
        {ready.slice(0, MOST_READY).map((task) => (
          <Item key={task.id} onClick={() => showTask(task.id)}>
            <TaskIcon task={task} />
            <span className="meta">{task.id}</span>
            <span className="grow truncate">{task.title}</span>
          </Item>
        ))}
        {ready.length === 0 && (
          <Line>
            <span className="soft">{plan.advice}</span>
          </Line>
        )}
      </Card>
    </Section>
  );
}
