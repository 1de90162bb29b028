import { type ReactNode, useId } from "react";
import { Line } from "../../components/layout";
import { Sentence } from "../../components/text";

type Props = { label: string; hint: string; error?: string; children: (id: string) => ReactNode };

/** A name and what it means at the left, and its control at the right. */
export function Setting({ label, hint, error, children }: Props) {
  const id = useId();
  return (
    <Line>
      <div className="setting-name">
        <label htmlFor={id}>{label}</label>
        <p className="faint">
          <Sentence text={hint} />
        </p>
        {error && (
          <p className="toned" data-tone="bad" role="alert">
            <Sentence text={error} />
          </p>
        )}
      </div>
      <div className="setting-control">{children(id)}</div>
    </Line>
  );
}
