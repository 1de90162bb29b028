import { Search, SunMoon } from "lucide-react";
import { Fragment } from "react";
import { useProjects } from "../api/project";
import { Keys } from "../components/Badge";
import { IconButton } from "../components/Button";
import { Menu, MenuItem } from "../components/Menu";
import { viewIds, views } from "../views";
import { AgentPresence } from "./AgentPresence";
import { showView, useNavigation } from "./navigation";
import { openPalette } from "./Palette";
import { ProjectSwitcher } from "./ProjectSwitcher";
import { setTheme, themes, useTheme } from "./theme";

export function Sidebar() {
  const current = useNavigation((state) => state.view);
  const waiting = useProjects().data?.reduce((sum, project) => sum + project.requests, 0) ?? 0;
  const entries = viewIds.map((id) => ({ id, ...views[id] }));
  return (
    <div className="sidebar">
      <ProjectSwitcher />
      <button type="button" className="sidebar-item sidebar-search row" onClick={openPalette}>
        <Search />
        <span className="grow">Search</span>
        <Keys keys="mod+k" />
      </button>
      <nav aria-label="Views" className="scroll">
        {entries.map(({ id, title, icon: Icon, key, group }, index) => (
          <Fragment key={id}>
            {group !== entries[index - 1]?.group && <h2>{group}</h2>}
            <button
              type="button"
              className="sidebar-item row"
              title={`G, then ${key.toUpperCase()}`}
              aria-current={id === current ? "page" : undefined}
              onClick={() => showView(id)}
            >
              <Icon />
              <span className="grow">{title}</span>
              {id === "inbox" && waiting > 0 && <span className="sidebar-count">{waiting}</span>}
            </button>
          </Fragment>
        ))}
      </nav>
      <footer className="row">
        <AgentPresence />
        <ThemeMenu />
      </footer>
    </div>
  );
}

function ThemeMenu() {
  const theme = useTheme();
  return (
    <Menu trigger={<IconButton icon={SunMoon} label="Theme" />}>
      {themes.map(({ value, label, icon }) => (
        <MenuItem
          key={value}
          icon={icon}
          checked={value === theme}
          onSelect={() => setTheme(value)}
        >
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
