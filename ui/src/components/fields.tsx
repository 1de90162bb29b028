import { ChevronDown, Search } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";
import "./fields.css";

type FieldProps = { label: string; hint?: ReactNode; children: (id: string) => ReactNode };

/** A label above a control, which takes the id that it is handed. */
export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {children(id)}
      {hint && <p>{hint}</p>}
    </div>
  );
}

/** `bare` looks like plain text until it is pointed at or edited. */
type Look = { bare?: boolean; mono?: boolean };

export function Input({ bare, mono, ...rest }: ComponentProps<"input"> & Look) {
  return <input className="input" data-bare={bare} data-mono={mono} spellCheck={false} {...rest} />;
}

/** Grows with its text, from `rows` lines. */
export function TextArea({
  bare,
  mono,
  ...rest
}: ComponentProps<"textarea"> & Look & { value: string }) {
  return (
    <div className="textarea" data-mono={mono} data-value={rest.value}>
      <textarea className="input" data-bare={bare} rows={1} spellCheck={false} {...rest} />
    </div>
  );
}

type SelectProps<T> = Omit<ComponentProps<"select">, "value" | "onChange"> & {
  value: T;
  options: readonly { value: T; label: string }[];
  onChange: (value: T) => void;
};

export function Select<T extends string>({ options, onChange, ...rest }: SelectProps<T>) {
  return (
    <span className="select">
      <select className="input" onChange={(event) => onChange(event.target.value as T)} {...rest}>
        {options.map(({ value, label }) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      <ChevronDown />
    </span>
  );
}

type ToggleProps = Omit<ComponentProps<"input">, "onChange"> & { onChange: (on: boolean) => void };

export function Checkbox({ children, onChange, ...rest }: ToggleProps) {
  return (
    <label className="row checkbox">
      <input type="checkbox" onChange={(event) => onChange(event.target.checked)} {...rest} />
      {children}
    </label>
  );
}

export function Switch({ onChange, ...rest }: ToggleProps) {
  return (
    <input
      type="checkbox"
      role="switch"
      aria-checked={rest.checked}
      className="switch"
      onChange={(event) => onChange(event.target.checked)}
      {...rest}
    />
  );
}

type SearchProps = { label: string; value: string; onChange: (value: string) => void };

/** The view's search box, which `/` focuses. */
export function SearchInput({ label, value, onChange }: SearchProps) {
  return (
    <span className="search">
      <Search />
      <Input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </span>
  );
}
