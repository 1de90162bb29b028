// Every version of the plan that Ballast has seen, what each changed, and the way back to it.

import { Bot, CircleHelp, GitBranch, History as HistoryIcon, RotateCcw, User } from "lucide-react";
import { useState } from "react";
import type { Author, PlanRevision } from "../../api/bindings";
import { useAction } from "../../api/hooks";
import { useChanges, useHistory, useRevision, useRevisionPreview } from "../../api/plan";
import { useStatus } from "../../api/project";
import { Badge, type Look, LookIcon } from "../../components/Badge";
import { Button } from "../../components/Button";
import { Dialog } from "../../components/Dialog";
import { FileView } from "../../components/DiffView";
import { dateAndTime } from "../../components/format";
import { Card, Item, Sheet, Split } from "../../components/layout";
import { Empty, Loaded } from "../../components/states";
import { TimeAgo } from "../../components/text";
import { announce } from "../../components/toast";
import { VirtualList } from "../../components/VirtualList";
import { PlanChanges } from "../../plan/Changes";
import { SetUpButton } from "../../shell/StoreGate";

const PAGE = 400;
const SPELL_PAUSE = 10_000;

const authors: Record<Author, Look> = {
  lead: { label: "You", icon: User, tone: "neutral" },
  agent: { label: "An agent", icon: Bot, tone: "accent" },
  git: { label: "Git", icon: GitBranch, tone: "neutral" },
  unknown: { label: "Writer unknown", icon: CircleHelp, tone: "neutral" },
};

/** `since` is the revision before the first of its `saves`. */
type Spell = PlanRevision & { saves: number; since?: string };

/** Typing saves at each pause, and those saves are listed as their last. */
function inSpells(revisions: PlanRevision[]) {
  const spells: Spell[] = [];
  revisions.forEach((revision, at) => {
    const [spell, newer, older] = [spells.at(-1), revisions[at - 1], revisions[at + 1]];
    const goesOn = [newer, revision].every(
      (one) => one?.author === "lead" && one.good && one.summary === revision.summary,
    );
    if (spell && newer && older?.good && goesOn && newer.at - revision.at < SPELL_PAUSE)
      Object.assign(spell, { saves: spell.saves + 1, since: older.id });
    else spells.push({ ...revision, saves: 1 });
  });
  return spells;
}

export function History() {
  const [most, setMost] = useState(PAGE);
  const [chosen, choose] = useState<string>();
  const unrecorded = useStatus().data?.initialized === false;
  const history = useHistory({ most }, { enabled: !unrecorded, keepPrevious: true });
  if (unrecorded || history.data?.length === 0)
    return (
      <Empty icon={HistoryIcon} title="No revisions yet" actions={unrecorded && <SetUpButton />}>
        {unrecorded ? "Once Ballast is set up here" : "Once there is a plan"}, every version of it
        is kept, with who wrote it.
      </Empty>
    );
  return (
    <Loaded query={history}>
      {(all) => {
        const revisions = inSpells(all);
        const index = Math.max(
          0,
          revisions.findIndex(({ id }) => id === chosen),
        );
        const revision = revisions[index];
        const list = (
          <VirtualList
            label="Revisions"
            items={revisions}
            keyOf={({ id }) => id}
            rowHeight={60}
            selection={{ index, select: ({ id }) => choose(id) }}
            onEnd={all.length === most ? () => setMost(most * 2) : undefined}
          >
            {({ id, author, summary, at, good }, row) => (
              <Item data-tall data-ruled selected={row === index} onClick={() => choose(id)}>
                <LookIcon look={authors[author]} />
                <span className="grow">
                  <span className="clamp">{summary}</span>
                  <span className="meta">
                    {authors[author].label} · <TimeAgo time={at} />
                  </span>
                </span>
                {!good && <Badge tone="bad">Damaged</Badge>}
              </Item>
            )}
          </VirtualList>
        );
        return (
          <Split list={list}>
            {revision && <Revision key={revision.id} revision={revision} newest={index === 0} />}
          </Split>
        );
      }}
    </Loaded>
  );
}

function Revision({ revision, newest }: { revision: Spell; newest: boolean }) {
  const { id, author, at, good, path, saves, since } = revision;
  const together = useChanges({ from: since ?? id, to: id }, { enabled: !!since });
  const [restoring, setRestoring] = useState(false);
  return (
    <Sheet>
      <header className="row">
        <div className="grow">
          <h2 className="prd-revision">Revision {id}</h2>
          <p className="faint">
            {authors[author].label} · {dateAndTime(at)}
            {since && ` · ${saves} saves in a row`}
          </p>
        </div>
        {good && newest && <Badge tone="accent">Current</Badge>}
        {good && !newest && (
          <Button icon={RotateCcw} onClick={() => setRestoring(true)}>
            Restore…
          </Button>
        )}
      </header>
      <Loaded query={useRevision({ id })}>
        {({ changes, text }) =>
          changes.length > 0 ? (
            <PlanChanges changes={together.data?.length ? together.data : changes} />
          ) : (
            <div className="stack">
              <p className="soft">{revision.summary}.</p>
              {text && (
                <Card>
                  <FileView path={path} text={text} />
                </Card>
              )}
            </div>
          )
        }
      </Loaded>
      {restoring && <Restore id={id} onClose={() => setRestoring(false)} />}
    </Sheet>
  );
}

function Restore({ id, onClose }: { id: string; onClose: () => void }) {
  const preview = useRevisionPreview({ id });
  const restore = useAction("restore_revision", {
    onSuccess: () => {
      announce(`Restored revision ${id}.`);
      onClose();
    },
  });
  return (
    <Dialog
      wide
      title={`Restore revision ${id}?`}
      description="This is what would change. The plan as it is now stays in the history."
      action={{
        label: "Restore",
        run: () => restore.mutate({ id }),
        busy: restore.isPending,
        disabled: !preview.data?.needed,
      }}
      onClose={onClose}
    >
      <Loaded query={preview}>
        {({ changes, needed }) =>
          changes.length > 0 ? (
            <PlanChanges changes={changes} />
          ) : (
            <p className="soft">
              {needed ? "No task or field would change." : "The plan is already so."}
            </p>
          )
        }
      </Loaded>
    </Dialog>
  );
}
