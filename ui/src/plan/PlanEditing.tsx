// What editing the plan and running its checks keep at hand in every view.

import { Layers, ListPlus, Redo2, RefreshCw, Undo2 } from "lucide-react";
import { useEffect } from "react";
import { useActions } from "../shell/actions";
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
      <UnsavedBanner />
      <ReverifyBanner />
      <UnseenCommands />
      <NewCard />
    </>
  );
}
