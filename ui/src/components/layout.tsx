// The frames that views are made of.

import { X } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { IconButton } from "./Button";
import "./layout.css";

type PageProps = { title: string; tabs?: ReactNode; actions?: ReactNode; children: ReactNode };

/** A view: a title bar over a flex column that fills the rest. */
export function Page({ title, tabs, actions, children }: PageProps) {
  return (
    <div className="page">
      <header className="bar row">
        <h1>{title}</h1>
        {tabs}
        <span className="grow" />
        {actions}
      </header>
      {children}
    </div>
  );
}

/** A scrolling, centred column of sections. */
export function Sheet({ wide, children }: { wide?: boolean; children: ReactNode }) {
  return (
    <div className="scroll">
      <div className="sheet" data-wide={wide}>
        {children}
      </div>
    </div>
  );
}

/** A list at the left, and what is chosen in it at the right. */
export function Split({ list, children }: { list: ReactNode; children: ReactNode }) {
  return (
    <div className="split">
      <div>{list}</div>
      <div>{children}</div>
    </div>
  );
}

type PaneProps = {
  label: string;
  title: ReactNode;
  actions?: ReactNode;
  onClose: () => void;
  children: ReactNode;
};

/** The frame of a detail pane. */
export function Pane({ label, title, actions, onClose, children }: PaneProps) {
  return (
    <aside className="page" aria-label={label}>
      <header className="bar row">
        <div className="row grow">{title}</div>
        {actions}
        <IconButton icon={X} label="Close" onClick={onClose} />
      </header>
      {children}
    </aside>
  );
}

type SectionProps = { title: string; note?: ReactNode; actions?: ReactNode; children: ReactNode };

export function Section({ title, note, actions, children }: SectionProps) {
  return (
    <section className="section" aria-label={title}>
      <header className="row">
        <h2>{title}</h2>
        <span className="meta grow truncate">{note}</span>
        {actions}
      </header>
      {children}
    </section>
  );
}

/** A bordered box with a rule between its children. */
export const Card = ({ children }: { children: ReactNode }) => (
  <div className="card">{children}</div>
);

/** One line of a card or a list, which can be chosen. */
export function Item({ selected, ...rest }: ComponentProps<"button"> & { selected?: boolean }) {
  return (
    <button type="button" className="item row" aria-current={selected || undefined} {...rest} />
  );
}

/** One line of a card or a list, which only shows something. */
export const Line = (props: ComponentProps<"div">) => <div className="item row" {...props} />;
