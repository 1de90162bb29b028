import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";
import "./Button.css";

type Props = ComponentProps<"button"> & {
  variant?: "primary" | "plain" | "ghost" | "danger";
  icon?: LucideIcon;
  /** Shows a spinner and takes no clicks. */
  busy?: boolean;
};

export function Button({ variant = "plain", icon: Icon, busy, children, ...rest }: Props) {
  return (
    <button
      type="button"
      className="button"
      data-variant={variant}
      {...rest}
      disabled={busy || rest.disabled}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...rest }: Props & { icon: LucideIcon; label: string }) {
  return <Button variant="ghost" data-square aria-label={label} title={label} {...rest} />;
}
