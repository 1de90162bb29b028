import type { ReactNode } from "react";

type Props = { title: string; action: ReactNode; children: ReactNode };

export function Heading({ title, action, children }: Props) {
  return (
    <header className="row setup-heading">
      <div className="grow">
        <h2>{title}</h2>
        <p className="soft">{children}</p>
      </div>
      {action}
    </header>
  );
}
