import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import "./Badge.css";

export type Tone = "neutral" | "accent" | "good" | "warn" | "bad";

/** How one value of an enum is shown: by icon and word as well as colour. */
export type Look = { label: string; icon: LucideIcon; tone: Tone; meaning?: string };

type Props = { tone?: Tone; icon?: LucideIcon; title?: string; children: ReactNode };

export function Badge({ tone = "neutral", icon: Icon, title, children }: Props) {
  return (
    <span className="badge" data-tone={tone} title={title}>
      {Icon && <Icon />}
      {children}
    </span>
  );
}

export function LookBadge({ look }: { look: Look }) {
  return (
    <Badge tone={look.tone} icon={look.icon} title={look.meaning}>
      {look.label}
    </Badge>
  );
}

/** The icon alone, for rows whose text already says it or has no room. */
export function LookIcon({ look: { icon: Icon, tone, label } }: { look: Look }) {
  return (
    <Icon className="toned" data-tone={tone} role="img" aria-label={label}>
      <title>{label}</title>
    </Icon>
  );
}

const keyNames: Record<string, string> = {
  mod: navigator.platform.startsWith("Mac") ? "⌘" : "Ctrl",
  escape: "Esc",
};

/** A shortcut as an action names it: `mod+k`, `g o`. */
export function Keys({ keys }: { keys: string }) {
  return (
    <span className="keys">
      {keys.split(/[+ ]/).map((key, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a key can come twice, and the order is fixed
        <kbd key={index}>{keyNames[key] ?? key}</kbd>
      ))}
    </span>
  );
}
