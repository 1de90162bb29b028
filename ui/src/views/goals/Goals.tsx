import {
  CircleCheck,
  CircleDot,
  CircleSlash,
  Goal,
  OctagonPause,
  Pencil,
  Play,
  Plus,
} from "lucide-react";
import { type ReactNode, useState } from "react";
import type { GoalState, GoalStatus, GoalStory } from "../../api/bindings";
import { query } from "../../api/hooks";
import { type Look, LookBadge } from "../../components/Badge";
import { Button, IconButton } from "../../components/Button";
import { Card, Item, Page, Sheet } from "../../components/layout";
import { Empty, Loaded, Notice } from "../../components/states";
import { TaskBadge } from "../../components/TaskBadges";
import { Code, Sentence } from "../../components/text";
import { useActions } from "../../shell/actions";
import { showTask } from "../../shell/navigation";
import { RunDialog } from "../runner/RunDialog";
import { useRunner } from "../runner/runner";
import { DropDialog, GoalDialog, StoryDialog } from "./dialogs";
import "./Goals.css";

const useGoals = query("goals", ["tasks"]);

const goalLooks: Record<GoalState, Look> = {
  open: { label: "Open", icon: CircleDot, tone: "accent" },
  blocked: { label: "Needs you", icon: OctagonPause, tone: "bad" },
  closed: { label: "Closed", icon: CircleCheck, tone: "good" },
  dropped: { label: "Dropped", icon: CircleSlash, tone: "neutral" },
};

export function Goals() {
  const [creating, setCreating] = useState(false);
  useActions([{ title: "New goal", icon: Plus, keys: "n", run: () => setCreating(true) }]);
  const create = (
    <Button icon={Plus} onClick={() => setCreating(true)}>
      New goal
    </Button>
  );
  return (
    <Page title="Goals" actions={create}>
      <Loaded query={useGoals()}>
        {({ goals, warnings }) =>
          goals.length + warnings.length === 0 ? (
            <Empty icon={Goal} title="No goals yet">
              <Sentence text="A goal is work outside the PRD, such as a bug, split into stories that each close on evidence. Make one here, or have the agent run `/goal` or `/p0g-surgeon`." />
            </Empty>
          ) : (
            <Sheet>
              {warnings.map((warning) => (
                <Notice key={warning}>
                  <Sentence text={warning} />
                </Notice>
              ))}
              {goals.map((goal) => (
                <OneGoal key={goal.id} goal={goal} />
              ))}
            </Sheet>
          )
        }
      </Loaded>
      {creating && <GoalDialog onClose={() => setCreating(false)} />}
    </Page>
  );
}

function OneGoal({ goal }: { goal: GoalStatus }) {
  const [dialog, setDialog] = useState<ReactNode>(null);
  const about = { goal: goal.id, onClose: () => setDialog(null) };
  const unfinished = goal.state === "open" || goal.state === "blocked";
  const idle = useRunner().data?.stage === "idle";
  return (
    <section className="section goal" aria-label={goal.title}>
      <header className="row">
        <span className="meta">{goal.id}</span>
        <h2 className="truncate">{goal.title}</h2>
        <LookBadge look={goalLooks[goal.state]} />
        <span className="grow" />
        {unfinished && (
          <>
            <Button variant="ghost" onClick={() => setDialog(<DropDialog {...about} />)}>
              Drop
            </Button>
            <Button
              variant="ghost"
              icon={Plus}
              onClick={() => setDialog(<StoryDialog {...about} />)}
            >
              Add story
            </Button>
            <Button
              icon={Play}
              disabled={!idle || !goal.next}
              onClick={() => setDialog(<RunDialog {...about} />)}
            >
              Run
            </Button>
          </>
        )}
      </header>
      {goal.stories.length > 0 && (
        <Card>
          {goal.stories.map((story) => (
            <div key={story.id} className="story row">
              <Story story={story} />
              {unfinished && (
                <IconButton
                  icon={Pencil}
                  label={`Change story ${story.id}`}
                  onClick={() => setDialog(<StoryDialog {...about} story={story} />)}
                />
              )}
            </div>
          ))}
        </Card>
      )}
      {dialog}
    </section>
  );
}

function Story({ story }: { story: GoalStory }) {
  const lack = story.closing
    ? "It closes the goal, so it needs a check."
    : "It has no check: the agent says what it saw.";
  return (
    <Item data-tall onClick={() => showTask(story.id)}>
      <span className="meta">{story.id}</span>
      <div className="grow">
        <p>{story.title}</p>
        <p className="soft">
          {story.check ? (
            <Code>{story.check}</Code>
          ) : story.evidence ? (
            <q>{story.evidence}</q>
          ) : (
            lack
          )}
        </p>
      </div>
      <TaskBadge task={story} />
    </Item>
  );
}
