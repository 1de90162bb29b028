import { create } from "zustand";
import { Keys } from "../components/Badge";
import { Dialog } from "../components/Dialog";
import { Section } from "../components/layout";
import { useOffered } from "./actions";

const useOpen = create(() => false);
export const showShortcuts = () => useOpen.setState(true, true);

export const Shortcuts = () => useOpen() && <Sheet />;

/** The shortcuts that work right now: the open view's own come first. */
function Sheet() {
  const actions = useOffered()
    .flatMap(({ title, keys, group = "In this view" }) => (keys ? [{ title, keys, group }] : []))
    .concat(
      { title: "Next in a list", keys: "j", group: "Lists" },
      { title: "Previous in a list", keys: "k", group: "Lists" },
    );
  const groups = [...new Set(actions.map(({ group }) => group))];
  return (
    <Dialog wide title="Keyboard shortcuts" onClose={() => useOpen.setState(false, true)}>
      <div className="shortcuts">
        {groups.map((name) => (
          <Section key={name} title={name}>
            {actions
              .filter(({ group }) => group === name)
              .map(({ title, keys }) => (
                <div key={title} className="row">
                  <span className="grow soft truncate">{title}</span>
                  <Keys keys={keys} />
                </div>
              ))}
          </Section>
        ))}
      </div>
    </Dialog>
  );
}
