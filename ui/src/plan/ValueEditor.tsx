// An editor for any JSON value, which reads as a document.

import { useLayoutEffect, useRef, useState } from "react";
import { Input, Switch, TextArea } from "../components/fields";
import { ListEditor } from "./ListEditor";
import type { Change } from "./PlaceEditor";
import { type Fields, isFields, type Json, labelOf, namesCommand } from "./values";
import "./editors.css";

export type EditorProps<T = Json> = {
  label: string;
  value: T;
  onChange: Change;
  placeholder?: string;
};

/** `headed` sets an object's first text as its heading. */
export function ValueEditor({ value, headed, ...rest }: EditorProps & { headed?: boolean }) {
  if (Array.isArray(value)) return <ListEditor value={value} {...rest} />;
  if (isFields(value)) return <FieldsEditor value={value} headed={headed} {...rest} />;
  if (typeof value === "number") return <NumberEditor value={value} {...rest} />;
  if (typeof value === "boolean")
    return <Switch aria-label={rest.label} checked={value} onChange={(on) => rest.onChange(on)} />;
  return <TextEditor value={value} command={namesCommand(rest.label)} {...rest} />;
}

type TextProps = EditorProps & { command?: boolean; oneLine?: boolean };

export function TextEditor({ label, value, onChange, placeholder, command, oneLine }: TextProps) {
  const text = String(value ?? "");
  const field = useRef<HTMLTextAreaElement>(null);
  // Read before the text is replaced from outside, which sends the cursor to its end.
  const stale = field.current?.value !== text && field.current === document.activeElement;
  const cursor = stale ? field.current?.selectionStart : undefined;
  useLayoutEffect(() => {
    if (cursor !== undefined) field.current?.setSelectionRange(cursor, cursor);
  });
  return (
    <TextArea
      ref={field}
      bare
      mono={command || undefined}
      aria-label={label}
      placeholder={placeholder ?? label}
      value={text}
      onChange={({ target }) => onChange(target.value, target.value, command)}
      onKeyDown={(event) => {
        if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
        if (!oneLine && (!command || event.shiftKey)) return;
        event.preventDefault();
        event.currentTarget.blur();
      }}
    />
  );
}

/** With `optional`, only whole numbers count, and an empty field is null. */
export function NumberEditor(props: EditorProps & { optional?: boolean }) {
  const { label, value, onChange, placeholder, optional } = props;
  const [text, setText] = useState<string>();
  const read = (text: string) => (text.trim() === "" ? null : Number(text));
  const fits = (number: number | null) =>
    optional ? number === null || Number.isInteger(number) : Number.isFinite(number);
  return (
    <Input
      bare
      inputMode="decimal"
      aria-label={label}
      aria-invalid={text !== undefined && !fits(read(text))}
      placeholder={placeholder}
      value={text ?? String(value ?? "")}
      onBlur={() => setText(undefined)}
      onChange={({ target }) => {
        setText(target.value);
        if (fits(read(target.value))) onChange(read(target.value));
      }}
    />
  );
}

function FieldsEditor({ value, onChange, headed }: EditorProps<Fields> & { headed?: boolean }) {
  const entries = Object.entries(value);
  if (entries.length === 0) return <p className="faint no-fields">Empty</p>;
  return (
    <div className="fields">
      {entries.map(([key, field], at) => {
        const heading = headed && at === 0 && typeof field === "string";
        return (
          <div key={key} data-heading={heading} data-nested={isFields(field)}>
            {!heading && <span className="truncate">{labelOf(key)}</span>}
            <ValueEditor
              label={labelOf(key)}
              placeholder={heading ? undefined : "Empty"}
              value={field}
              onChange={(next, ...typing) => onChange({ ...value, [key]: next }, ...typing)}
            />
          </div>
        );
      })}
    </div>
  );
}
