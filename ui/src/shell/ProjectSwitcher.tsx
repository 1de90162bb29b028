import { ChevronsUpDown, FolderOpen, House } from "lucide-react";
import { useOpenProject, useProjects } from "../api/project";
import { Badge } from "../components/Badge";
import { Menu, MenuItem, MenuLabel, MenuSeparator } from "../components/Menu";
import { chooseProject, openProject } from "./connect";
import { showProject } from "./navigation";

export const ProjectMark = ({ name }: { name: string }) => (
  <span className="project-mark" aria-hidden>
    {[...name][0]}
  </span>
);

export function ProjectSwitcher() {
  const projects = useProjects().data ?? [];
  const open = useOpenProject();
  const trigger = (
    <button
      type="button"
      className="sidebar-item switcher row"
      aria-label="Switch project"
      title={open?.folder}
    >
      <ProjectMark name={open?.name ?? ""} />
      <span className="grow truncate">{open?.name}</span>
      <ChevronsUpDown />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start">
      <MenuLabel>Projects</MenuLabel>
      {projects.map(({ root, name, folder, requests, present }) => (
        <MenuItem key={root} checked={root === open?.root} onSelect={() => openProject(root)}>
          <ProjectMark name={name} />
          <span className="grow switcher-entry">
            <div className="truncate">{name}</div>
            <div className="meta truncate">{folder}</div>
          </span>
          {!present && <Badge tone="warn">Folder is gone</Badge>}
          {requests > 0 && <Badge tone="accent">{requests}</Badge>}
        </MenuItem>
      ))}
      <MenuSeparator />
      <MenuItem icon={FolderOpen} onSelect={chooseProject}>
        Open a folder…
      </MenuItem>
      <MenuItem icon={House} onSelect={() => showProject(null)}>
        Welcome screen
      </MenuItem>
    </Menu>
  );
}
