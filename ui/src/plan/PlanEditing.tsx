// What editing the plan and running its checks keep at hand in every view.

import { Layers, ListPlus, Redo2, RefreshCw, Undo2 } from "lucide-react";
import { useEffect } from "react";
import { useStatus } from "../api/project";
import { Button } from "../components/Button";
import { Notice } from "../components/states";
import { Sentence } from "../components/text";
import { useActions } from "../shell/actions";
import { showView, useNavigation } from "../shell/navigation";
import { ReverifyBanner, UnseenCommands, useReverify } from "./checks";
import { saveAll } from "./drafts";
import { NewCard, newCard } from "./NewCard";
import { UnsavedBanner } from "./Unsaved";
import { redo, undo } from "./undo";

const group = "Plan";

/** A field that is no part of the plan, such as a search box, keeps its own undo. */
function keepOwnUndo(event: KeyboardEvent) {
  const { key, target } = event;
  const inField = target instanceof Element && target.matches(":is(input, textarea):not(.place *)");
  if (inField && key.toLowerCase() === "z") event.stopPropagation();
}

/** A plan that is not JSON, in a project with no earlier version to show in its place. */
function Unreadable() {
  const { error } = useStatus();
  const mending = useNavigation(({ view, focus }) => view === "prd" && focus === "json");
  if (error?.code !== "plan_damaged") return null;
  return (
    <Notice
      tone="bad"
      actions={!mending && <Button onClick={() => showView("prd", "json")}>Mend it</Button>}
    >
      <Sentence text={error.message} />
    </Notice>
  );
}

export function PlanEditing() {
  const reverify = useReverify();
  useActions([
    { title: "New task", icon: ListPlus, keys: "n t", group, run: () => newCard("task") },
    { title: "New feature", icon: Layers, keys: "n f", group, run: () => newCard("feature") },
    { title: "Re-verify all", icon: RefreshCw, group, run: reverify.start },
    { title: "Undo the last edit", icon: Undo2, keys: "mod+z", group, run: undo },
    { title: "Redo", icon: Redo2, keys: "mod+shift+z", group, run: redo },
  ]);
  useEffect(() => {
    // What was still unsaved when the window last closed.
    saveAll();
    document.addEventListener("keydown", keepOwnUndo);
    return () => document.removeEventListener("keydown", keepOwnUndo);
  }, []);
  return (
    <>
      <Unreadable />
      <UnsavedBanner />
      <ReverifyBanner />
      <UnseenCommands />
      <NewCard />
    </>
  );
}
