import { Columns3, Plus } from "lucide-react";
import { useMemo, useState } from "react";
import type { BoardCard, TaskStatus } from "../../api/bindings";
import { useBoard } from "../../api/plan";
import { useStatus } from "../../api/project";
import { Button } from "../../components/Button";
import { SearchInput, Select } from "../../components/fields";
import { Page } from "../../components/layout";
import { matcher } from "../../components/search";
import { Empty, Loaded } from "../../components/states";
import { ReverifyButton } from "../../plan/checks";
import { newCard } from "../../plan/NewCard";
import { ProblemsButton } from "../../plan/Problems";
import { SaveState, UndoButtons } from "../../plan/SaveState";
import { Columns } from "./Columns";
import "./Board.css";

const finished = ({ tally }: BoardCard) =>
  tally.total > 0 && tally.pending + tally.in_progress + tally.failed + tally.blocked === 0;

const filters = [
  { value: "all", label: "All cards", keeps: () => true },
  { value: "open", label: "Work left", keeps: (card) => !finished(card) },
  {
    value: "stuck",
    label: "Failing or blocked",
    keeps: ({ tally }) => tally.failed + tally.blocked > 0,
  },
  { value: "claimed", label: "Only claimed", keeps: ({ tally }) => tally.claimed > 0 },
  { value: "problems", label: "With problems", keeps: ({ problems }) => problems.length > 0 },
  { value: "finished", label: "No work left", keeps: finished },
] satisfies { value: string; label: string; keeps: (card: BoardCard) => boolean }[];

export function Board() {
  const [search, setSearch] = useState("");
  const [filter, setFilter] = useState("all");
  const board = useBoard();
  const status = useStatus().data;
  const keeps = useKeeps(search, filter, status?.tasks);
  // Most plans have no features, and their cards are tasks.
  const kind = status?.features.length === 0 && status.tasks.length > 0 ? "task" : "feature";
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => newCard(kind)}>
      New {kind}
    </Button>
  );
  const empty = board.data?.columns.every(({ cards }) => cards.length === 0);
  return (
    <Page
      title="Board"
      actions={
        <>
          <SaveState />
          <UndoButtons />
          <ProblemsButton />
          <ReverifyButton />
          {!empty && add}
        </>
      }
    >
      <Loaded query={board}>
        {({ columns }) =>
          empty ? (
            <Empty icon={Columns3} title="No features yet" actions={add}>
              Add what the product should do, then sort it into Must, Should, Could and Won't. An
              agent drafts them from the PRD with /p0g-features.
            </Empty>
          ) : (
            <>
              <div className="toolbar row">
                <SearchInput label="Search cards" value={search} onChange={setSearch} />
                <Select aria-label="Filter" options={filters} value={filter} onChange={setFilter} />
                <span className="grow" />
                <span className="meta roomy">Drag a card, or press Shift with ← or →</span>
              </div>
              <Columns
                columns={columns}
                keeps={keeps}
                onAdd={(moscow) => newCard(kind, { moscow })}
              />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}

/** A feature is also found by the titles of its tasks. */
function useKeeps(search: string, filter: string, tasks: TaskStatus[] = []) {
  return useMemo(() => {
    const matches = matcher(search);
    const byTask = new Set(
      search ? tasks.filter(({ title }) => matches(title)).map(({ feature }) => feature) : [],
    );
    const kept = filters.find(({ value }) => value === filter)?.keeps;
    return (one: BoardCard) =>
      !!kept?.(one) &&
      (!search ||
        matches(one.card.id, one.title, one.description) ||
        (one.card.kind === "feature" && byTask.has(one.card.id)));
  }, [search, filter, tasks]);
}
