// CodeMirror, set up for a plan's text.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import {
  bracketMatching,
  foldGutter,
  HighlightStyle,
  indentOnInput,
  syntaxHighlighting,
} from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { diff } from "@codemirror/merge";
import { searchKeymap } from "@codemirror/search";
import { Compartment, EditorState, Text, Transaction } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { namesCommand } from "../../plan/values";

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--code-name)" },
  { tag: tags.string, color: "var(--code-string)" },
  { tag: tags.number, color: "var(--code-number)" },
  { tag: [tags.bool, tags.null], color: "var(--code-keyword)" },
]);

const LONGEST_COMMAND = 4000;
const lineEnds = new Compartment();

/** In a file that mixes the two, a carriage return stays as a character, so that none is lost. */
const lineEndOf = (text: string) =>
  text.includes("\r\n") && !/(?<!\r)\n/.test(text) ? "\r\n" : "\n";

/** `unfinished` holds while the cursor is in a command that was just typed. */
export function createEditor(text: string, onType: (text: string, unfinished: boolean) => void) {
  let unfinished = false;
  return new EditorView({
    doc: text,
    extensions: [
      lineEnds.of(EditorState.lineSeparator.of(lineEndOf(text))),
      json(),
      syntaxHighlighting(colours),
      lineNumbers(),
      foldGutter(),
      highlightActiveLine(),
      bracketMatching(),
      indentOnInput(),
      history(),
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.lineWrapping,
      EditorView.clipboardInputFilter.of((pasted, state) =>
        pasted.replace(/\r?\n/g, state.lineBreak),
      ),
      EditorView.contentAttributes.of({ "aria-label": "The plan as JSON" }),
      EditorView.updateListener.of(({ state, transactions }) => {
        const typed = transactions.some(
          (one) => one.docChanged && !one.annotation(Transaction.remote),
        );
        const line = state.doc.lineAt(state.selection.main.head);
        const before = state.sliceDoc(
          Math.max(line.from, state.selection.main.head - LONGEST_COMMAND),
          state.selection.main.head,
        );
        const inCommand = namesCommand(
          before.match(/"([^"]*)"\s*:\s*"(?:[^"\\]|\\.)*$/)?.[1] ?? "",
        );
        if (!typed && (inCommand || !unfinished)) return;
        unfinished = inCommand;
        onType(state.sliceDoc(), unfinished);
      }),
    ],
  });
}

/** Changes only what differs, so that the cursor and the lead's own undo stay as they are. */
export function replaceText(view: EditorView, text: string) {
  if (view.state.sliceDoc() === text) return;
  const lineEnd = lineEndOf(text);
  const wanted = Text.of(text.split(lineEnd));
  view.dispatch({
    changes: diff(view.state.doc.toString(), wanted.toString(), { scanLimit: 2000 }).map(
      ({ fromA, toA, fromB, toB }) => ({ from: fromA, to: toA, insert: wanted.slice(fromB, toB) }),
    ),
    effects: lineEnds.reconfigure(EditorState.lineSeparator.of(lineEnd)),
    annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
  });
}

export type Slip = { line: number; column: number; message: string };

/** The place that a message about the file's syntax names. */
export function slipIn(message = ""): Slip | undefined {
  const [, line, column] = message.match(/ line (\d+), column (\d+): /) ?? [];
  return line ? { line: Number(line), column: Number(column), message } : undefined;
}

function spanOf({ state: { doc } }: EditorView, slip: Slip) {
  const line = doc.line(Math.min(slip.line, doc.lines));
  return { from: Math.min(line.from + slip.column - 1, line.to), to: line.to };
}

export function markSlip(view: EditorView, slip: Slip | undefined) {
  const marks = slip
    ? [{ ...spanOf(view, slip), message: slip.message, severity: "error" as const }]
    : [];
  view.dispatch(setDiagnostics(view.state, marks));
}

export function goTo(view: EditorView, slip: Slip) {
  const { from } = spanOf(view, slip);
  view.dispatch({
    selection: { anchor: from },
    effects: EditorView.scrollIntoView(from, { y: "center" }),
  });
  view.focus();
}
