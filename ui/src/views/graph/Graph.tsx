import { Crosshair, Plus, SearchX, Workflow, X } from "lucide-react";
import { useMemo, useState } from "react";
import type { GraphNode } from "../../api/bindings";
import { useGraph } from "../../api/plan";
import { useStatus } from "../../api/project";
import { Button, IconButton } from "../../components/Button";
import { SearchInput, Select } from "../../components/fields";
import { Page } from "../../components/layout";
import { matcher } from "../../components/search";
import { Empty, Loaded } from "../../components/states";
import { Tabs } from "../../components/Tabs";
import { ReverifyButton } from "../../plan/checks";
import { newCard } from "../../plan/NewCard";
import { ProblemsButton } from "../../plan/Problems";
import { SaveState, UndoButtons } from "../../plan/SaveState";
import { FeatureSelect } from "../../plan/selects";
import { useNavigation } from "../../shell/navigation";
import { Canvas } from "./Canvas";
import { type Lens, lenses } from "./lenses";
import { Table } from "./Table";
import "./Graph.css";

const tabs = [
  { value: "graph", label: "Diagram" },
  { value: "table", label: "Table" },
] as const;

const depths = [
  { value: "1", label: "1 step away" },
  { value: "2", label: "2 steps away" },
  { value: "", label: "Any distance" },
];

/** The view's `focus` is the task whose neighbourhood is shown. */
export function Graph() {
  const [tab, setTab] = useState<"graph" | "table">("graph");
  const [chosenFeature, setFeature] = useState("");
  const [depth, setDepth] = useState("2");
  const [search, setSearch] = useState("");
  const [lens, setLens] = useState<Lens>();
  const status = useStatus().data;
  // Either may be removed from the plan while it is shown.
  const wanted = useNavigation((state) => state.focus);
  const focus = status?.tasks.find(({ id }) => id === wanted)?.id;
  const feature = status?.features.find(({ id }) => id === chosenFeature)?.id;
  const query = focus ? { focus, depth: Number(depth) || undefined } : { feature };
  const graph = useGraph({ query });

  const picks = useMemo(() => {
    const matches = matcher(search);
    if (!search && !lens) return undefined;
    return (node: GraphNode) => (!lens || lens.picks(node)) && matches(node.id, node.title);
  }, [search, lens]);

  const add = (
    <Button variant="primary" icon={Plus} onClick={() => newCard("task", { feature })}>
      New task
    </Button>
  );
  if (status?.tasks.length === 0)
    return (
      <Page title="Graph" actions={<UndoButtons />}>
        <Empty icon={Workflow} title="No tasks yet" actions={add}>
          A task is one step, with a check that proves it. An agent breaks the features down into
          tasks with /p0g-tasks.
        </Empty>
      </Page>
    );

  return (
    <Page
      title="Graph"
      tabs={<Tabs label="Shown as" tabs={tabs} value={tab} onChange={setTab} />}
      actions={
        <>
          <span className="roomy">
            <SaveState />
          </span>
          <UndoButtons />
          <ProblemsButton />
          <ReverifyButton />
          {add}
        </>
      }
    >
      <div className="toolbar row graph-tools">
        <SearchInput label="Search tasks" value={search} onChange={setSearch} />
        {focus ? (
          <>
            <span className="row graph-focus">
              <Crosshair />
              <span className="truncate">Around {focus}</span>
              <IconButton
                icon={X}
                label="Show all tasks"
                onClick={() => useNavigation.setState({ focus: null })}
              />
            </span>
            <Select aria-label="Distance" options={depths} value={depth} onChange={setDepth} />
          </>
        ) : (
          !!status?.features.length && (
            <FeatureSelect
              aria-label="Filter by feature"
              none="All features"
              value={feature ?? ""}
              onChange={setFeature}
            />
          )
        )}
        <span className="grow" />
        {lenses.map((one) => {
          const amount = graph.data?.nodes.filter(one.picks).length ?? 0;
          if (amount === 0 && one !== lens) return null;
          return (
            <Button
              key={one.label}
              variant="ghost"
              aria-label={`${one.label}: ${amount}`}
              aria-pressed={one === lens}
              title={`${one.label}. ${one.meaning}`}
              onClick={() => setLens(one === lens ? undefined : one)}
            >
              <one.icon className="toned" data-tone={one.tone} />
              <span className="roomy">{one.label}</span>
              <span className="meta">{amount}</span>
            </Button>
          );
        })}
      </div>
      <Loaded query={graph}>
        {(graph) => {
          const nodes = tab === "table" && picks ? graph.nodes.filter(picks) : graph.nodes;
          if (nodes.length === 0)
            return (
              <Empty icon={SearchX} title="No task here">
                Choose another feature, or clear the search.
              </Empty>
            );
          if (tab === "table") return <Table nodes={nodes} />;
          const scene = JSON.stringify(query);
          return (
            <Canvas
              key={scene}
              scene={scene}
              graph={graph}
              picks={picks}
              start={focus ?? status?.current ?? status?.next}
            />
          );
        }}
      </Loaded>
    </Page>
  );
}
