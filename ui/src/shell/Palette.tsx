import { Command } from "cmdk";
import { Folder, Layers, Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { create } from "zustand";
import { useProjects, useStatus } from "../api/project";
import { Keys } from "../components/Badge";
import { Modal, ModalTitle } from "../components/Dialog";
import { matcher } from "../components/search";
import { TaskIcon } from "../components/TaskBadges";
import { useOffered } from "./actions";
import { openProject } from "./connect";
import { showFeature, showTask, useNavigation } from "./navigation";
import "./Palette.css";

const MOST_OF_A_KIND = 8;
const useOpen = create(() => false);
export const openPalette = () => useOpen.setState(true, true);
const close = () => useOpen.setState(false, true);

type Entry = {
  group: string;
  id: string;
  title: string;
  icon: ReactNode;
  aside?: ReactNode;
  run: () => void;
};

export function Palette() {
  return (
    useOpen() && (
      <Modal className="palette" onClose={close}>
        <ModalTitle hidden>Search and commands</ModalTitle>
        <Choices />
      </Modal>
    )
  );
}

function Choices() {
  const [text, setText] = useState("");
  const entries = useEntries(text);
  const groups = [...new Set(entries.map((entry) => entry.group))];
  function choose(entry: Entry) {
    close();
    // After the focus has gone back to where it was, so that the entry can move it.
    setTimeout(entry.run);
  }
  return (
    <Command label="Search and commands" shouldFilter={false} vimBindings={false} loop>
      <div className="row palette-input">
        <Search className="faint" />
        <Command.Input
          placeholder="Find a task, a view or a command"
          value={text}
          onValueChange={setText}
        />
      </div>
      <Command.List>
        <Command.Empty className="faint">
          Nothing matches. Try a task's id or a word of its title.
        </Command.Empty>
        {groups.map((group) => (
          <Command.Group key={group} heading={group}>
            {entries
              .filter((entry) => entry.group === group)
              .map((entry) => (
                <Command.Item
                  key={entry.id}
                  value={`${group} ${entry.id}`}
                  className="menu-item row"
                  onSelect={() => choose(entry)}
                >
                  {entry.icon}
                  <span className="grow truncate">{entry.title}</span>
                  {entry.aside}
                </Command.Item>
              ))}
          </Command.Group>
        ))}
      </Command.List>
    </Command>
  );
}

function useEntries(text: string): Entry[] {
  const root = useNavigation((state) => state.root);
  const status = useStatus(undefined, { enabled: root !== null }).data;
  const projects = useProjects().data ?? [];
  const actions = useOffered();
  const matches = matcher(text);
  const found = <T extends { id: string; title: string }>(items: T[] = []) =>
    items
      .filter(({ id, title }) => text && matches(id, title))
      .sort((a, b) => Number(b.id === text) - Number(a.id === text))
      .slice(0, MOST_OF_A_KIND);
  const meta = (words: string) => <span className="meta truncate">{words}</span>;

  return [
    ...actions
      .filter(({ title }) => matches(title))
      .sort((a, b) => Number(!!a.group) - Number(!!b.group))
      .map(({ title, icon: Icon, keys, group = "Here", run }) => ({
        group,
        id: title,
        title,
        icon: <Icon />,
        aside: keys && <Keys keys={keys} />,
        run,
      })),
    ...found(status?.tasks).map((task) => ({
      group: "Tasks",
      id: task.id,
      title: task.title,
      icon: <TaskIcon task={task} />,
      aside: meta(task.id),
      run: () => showTask(task.id),
    })),
    ...found(status?.features).map(({ id, title }) => ({
      group: "Features",
      id,
      title,
      icon: <Layers />,
      aside: meta(id),
      run: () => showFeature(id),
    })),
    ...projects
      .filter((project) => project.root !== root && matches(project.name))
      .map((project) => ({
        group: "Projects",
        id: project.root,
        title: project.name,
        icon: <Folder />,
        aside: meta(project.folder),
        run: () => openProject(project.root),
      })),
  ];
}
