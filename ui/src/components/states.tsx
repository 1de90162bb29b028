// What a view shows in place of its content: empty, loading, or failed.

import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Info, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import { Component, type ReactNode } from "react";
import type { BallastError } from "../api/bindings";
import { asError } from "../api/client";
import type { Tone } from "./Badge";
import { Button } from "./Button";
import { Sentence } from "./text";
import "./states.css";

type EmptyProps = {
  icon: LucideIcon;
  tone?: Tone;
  title: string;
  children?: ReactNode;
  actions?: ReactNode;
};

/** `children` says what to do next. */
export function Empty({ icon: Icon, tone = "neutral", title, children, actions }: EmptyProps) {
  return (
    <div className="empty">
      <span className="empty-icon" data-tone={tone}>
        <Icon />
      </span>
      <h2>{title}</h2>
      <p className="soft">{children}</p>
      {actions && <div className="row wrap">{actions}</div>}
    </div>
  );
}

export function Loading() {
  return (
    <div className="empty loading" role="status" aria-label="Loading">
      <LoaderCircle className="spin faint" />
    </div>
  );
}

export function Failed({ error, retry }: { error: BallastError; retry?: () => void }) {
  return (
    <Empty
      icon={CircleAlert}
      tone="bad"
      title="This could not be shown"
      actions={retry && <Button onClick={retry}>Try again</Button>}
    >
      <Sentence text={[error.message, error.hint].join(" ")} />
    </Empty>
  );
}

type LoadedProps<T> = { query: UseQueryResult<T, BallastError>; children: (data: T) => ReactNode };

/** A query's data, or its loading or error state. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  if (query.isError) return <Failed error={query.error} retry={query.refetch} />;
  return query.isPending ? <Loading /> : children(query.data);
}

/** Keeps a fault in one view from blanking the window. */
export class Boundary extends Component<{ children: ReactNode }, { error?: BallastError }> {
  state: { error?: BallastError } = {};

  static getDerivedStateFromError = (thrown: unknown) => ({ error: asError(thrown) });

  render() {
    const { error } = this.state;
    return error ? (
      <Failed error={error} retry={() => this.setState({ error: undefined })} />
    ) : (
      this.props.children
    );
  }
}

type NoticeProps = { tone?: Tone; icon?: LucideIcon; children: ReactNode; actions?: ReactNode };

/** A message that stays for as long as its cause does. */
export function Notice({ tone = "warn", icon, children, actions }: NoticeProps) {
  const urgent = tone === "warn" || tone === "bad";
  const Icon = icon ?? (urgent ? TriangleAlert : Info);
  return (
    <div className="notice row" data-tone={tone} role={urgent ? "alert" : "status"}>
      <Icon className="toned" />
      <div className="grow">{children}</div>
      {actions}
    </div>
  );
}

export function ErrorNotice({ error }: { error: BallastError | null }) {
  return (
    error && (
      <Notice tone="bad">
        <Sentence text={[error.message, error.hint].join(" ")} />
      </Notice>
    )
  );
}
