// The cards that a card is tied to.

import { Command } from "cmdk";
import { Layers, Plus, Search, X } from "lucide-react";
import { useMemo, useState } from "react";
import type { CardId, FeatureStatus, TaskStatus } from "../../api/bindings";
import { useStatus } from "../../api/project";
import { IconButton } from "../../components/Button";
import { Modal, ModalTitle } from "../../components/Dialog";
import { Section } from "../../components/layout";
import { matcher } from "../../components/search";
import { TaskIcon } from "../../components/TaskBadges";
import { nameOf, showCard } from "../../plan/cards";
import { edit } from "../../plan/saving";

type Kind = CardId["kind"];
type Named = TaskStatus | FeatureStatus;

const AT_FIRST = 12;
const MOST_OFFERED = 50;

function useAll(kind: Kind): Named[] {
  const status = useStatus().data;
  return (kind === "task" ? status?.tasks : status?.features) ?? [];
}

function Name({ one }: { one: Named }) {
  return (
    <>
      {"state" in one ? <TaskIcon task={one} /> : <Layers className="faint" />}
      <span className="grow truncate">{one.title}</span>
      <span className="meta truncate">{one.id}</span>
    </>
  );
}

type ListProps = { kind: Kind; ids: string[]; onRemove?: (id: string) => void };

export function CardList({ kind, ids, onRemove }: ListProps) {
  const all = useAll(kind);
  const byId = useMemo(() => new Map(all.map((one) => [one.id, one])), [all]);
  const [most, setMost] = useState(AT_FIRST);
  return (
    <ul className="related">
      {ids.slice(0, most).map((id) => {
        const one = byId.get(id);
        return (
          <li key={id} className="row">
            <button
              type="button"
              className="row grow"
              disabled={!one}
              onClick={() => showCard({ kind, id })}
            >
              {one ? (
                <Name one={one} />
              ) : (
                <span className="faint truncate">{id}, which is not in the plan</span>
              )}
            </button>
            {onRemove && (
              <IconButton
                icon={X}
                label={`Remove the dependency on ${id}`}
                onClick={() => onRemove(id)}
              />
            )}
          </li>
        );
      })}
      {ids.length > most && (
        <li>
          <button type="button" className="add row" onClick={() => setMost(most * 4)}>
            Show more ({ids.length - most} left)
          </button>
        </li>
      )}
    </ul>
  );
}

export function Dependencies({ card, ids }: { card: CardId; ids: string[] }) {
  const [picking, setPicking] = useState(false);
  const link = (on: string) =>
    edit(`making ${nameOf(card)} wait for ${on}`, [{ op: "link", card, on }]);
  const unlink = (on: string) =>
    edit(`removing the dependency of ${nameOf(card)} on ${on}`, [{ op: "unlink", card, on }]);
  return (
    <Section title="Depends on">
      <div>
        <CardList kind={card.kind} ids={ids} onRemove={unlink} />
        <button type="button" className="add row" onClick={() => setPicking(true)}>
          <Plus /> Add a dependency
        </button>
      </div>
      {picking && (
        <Picker
          kind={card.kind}
          except={[card.id, ...ids]}
          onPick={link}
          onClose={() => setPicking(false)}
        />
      )}
    </Section>
  );
}

type PickerProps = {
  kind: Kind;
  except: string[];
  onPick: (id: string) => void;
  onClose: () => void;
};

function Picker({ kind, except, onPick, onClose }: PickerProps) {
  const [text, setText] = useState("");
  const matches = matcher(text);
  const offered = useAll(kind)
    .filter(({ id, title }) => !except.includes(id) && matches(id, title))
    .sort((a, b) => Number(b.id === text) - Number(a.id === text))
    .slice(0, MOST_OFFERED);
  const question = `Which ${kind} must be done first?`;
  function pick(id: string) {
    onClose();
    onPick(id);
  }
  return (
    <Modal className="palette" onClose={onClose}>
      <ModalTitle hidden>Add a dependency</ModalTitle>
      <Command label={question} shouldFilter={false} vimBindings={false} loop>
        <div className="row palette-input">
          <Search className="faint" />
          <Command.Input placeholder={question} value={text} onValueChange={setText} />
        </div>
        <Command.List>
          <Command.Empty className="faint">No other {kind} matches.</Command.Empty>
          {offered.map((one) => (
            <Command.Item
              key={one.id}
              value={one.id}
              className="menu-item row"
              onSelect={() => pick(one.id)}
            >
              <Name one={one} />
            </Command.Item>
          ))}
        </Command.List>
      </Command>
    </Modal>
  );
}
