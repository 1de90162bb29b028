import { ArrowRightLeft, Package, PlugZap, Server, Unplug } from "lucide-react";
import { useState } from "react";
import type { Host } from "../../api/bindings";
import { Button } from "../../components/Button";
import { hostNames } from "../../components/hosts";
import { Card, Section } from "../../components/layout";
import { useActions } from "../../shell/actions";
import { ConvertDialog } from "./ConvertDialog";
import { InitDialog } from "./Init";
import { McpDialog } from "./McpDialog";
import { PluginDialog } from "./PluginDialog";
import { RemoveDialog } from "./RemoveDialog";
import { Setting } from "./Setting";

export function Management({ hosts }: { hosts: Host[] }) {
  const wired = hosts.map((host) => hostNames[host]).join(" and ") || "no agent";
  const tools = [
    {
      label: "Agents",
      hint: `Wired for ${wired}.`,
      title: "Update wiring…",
      icon: PlugZap,
      Tool: InitDialog,
    },
    {
      label: "MCP servers",
      hint: "Share this project's servers with every surface of Antigravity.",
      title: "Sync servers…",
      icon: Server,
      Tool: McpDialog,
    },
    {
      label: "Commands and workflows",
      hint: "Turn Claude Code's commands and agents, and old workflows, into skills.",
      title: "Convert to skills…",
      icon: ArrowRightLeft,
      Tool: ConvertDialog,
    },
    {
      label: "Plugin",
      hint: "The hooks, skills and personas as one bundle to install or hand on.",
      title: "Build plugin…",
      icon: Package,
      Tool: PluginDialog,
    },
    {
      label: "Uninstall",
      hint: "Takes out the hooks and skills. The plan and the backups stay.",
      title: "Remove Ballast…",
      icon: Unplug,
      Tool: RemoveDialog,
    },
  ];
  const [open, setOpen] = useState<string>();
  useActions(tools.map(({ title, icon }) => ({ title, icon, run: () => setOpen(title) })));
  const Tool = tools.find(({ title }) => title === open)?.Tool;
  return (
    <Section title="Manage">
      <Card>
        {tools.map(({ label, hint, title }) => (
          <Setting key={title} label={label} hint={hint}>
            {() => <Button onClick={() => setOpen(title)}>{title}</Button>}
          </Setting>
        ))}
      </Card>
      {Tool && <Tool onClose={() => setOpen(undefined)} />}
    </Section>
  );
}
