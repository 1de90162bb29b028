// The file's own text. It is saved whenever it is JSON, and a slip is marked where it stands.

import type { EditorView } from "@codemirror/view";
import { useEffect, useLayoutEffect, useRef } from "react";
import { usePlanText } from "../../api/plan";
import { useStatus } from "../../api/project";
import { Button } from "../../components/Button";
import { Loaded, Notice } from "../../components/states";
import { Sentence } from "../../components/text";
import { discard, useDraft } from "../../plan/drafts";
import { Unsaved } from "../../plan/Unsaved";
import { createEditor, goTo, markSlip, replaceText, slipIn } from "./editor";

const PAUSE = 700;

export function RawJson() {
  return <Loaded query={usePlanText()}>{(text) => <Editor held={text} />}</Loaded>;
}

function Editor({ held }: { held: string }) {
  const { key, draft, value, set, enter, leave } = useDraft(
    { at: "text" },
    "the JSON",
    held,
    PAUSE,
  );
  const text = String(value);
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(undefined);
  const latest = useRef({ text, set });
  latest.current = { text, set };

  useEffect(() => {
    const editor = createEditor(latest.current.text, (text, unfinished) =>
      latest.current.set(text, undefined, unfinished),
    );
    parent.current?.append(editor.dom);
    view.current = editor;
    return () => editor.destroy();
  }, []);

  // At once, so that no key is typed between reading the text and showing it.
  useLayoutEffect(() => {
    if (view.current) replaceText(view.current, text);
  }, [text]);

  const status = useStatus();
  const error = draft ? draft.error : (status.error ?? status.data?.damage);
  useEffect(() => {
    if (view.current) markSlip(view.current, slipIn(error?.message));
  }, [error]);
  const slip = slipIn(draft?.error?.message);

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only notes where the focus is
    <div className="place raw" onFocus={enter} onBlur={leave}>
      <div ref={parent} />
      {slip ? (
        <Notice
          tone="bad"
          actions={
            <>
              <Button onClick={() => view.current && goTo(view.current, slip)}>Show me</Button>
              <Button onClick={() => discard(key)}>Discard my edit</Button>
            </>
          }
        >
          Not saved. <Sentence text={slip.message} />
        </Notice>
      ) : (
        <Unsaved id={key} draft={draft} />
      )}
    </div>
  );
}
