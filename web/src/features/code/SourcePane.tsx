import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, lineNumbers } from "@codemirror/view";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { Diagnostic, Span } from "@/api/schema";
import { basics, highlightsFor, onTyping, replaceText, setHighlights, showProblems } from "./extensions";

export interface SourceProps {
  label: string;
  text: string;
  /** Without it the code is read-only. */
  onChange?: (text: string) => void;
  /** The text that the spans and lines below refer to, which lags behind typing for a moment. */
  checkedText: string;
  diagnostics: Diagnostic[];
  /** The code of the selected step. */
  selected?: Span;
  /** Called when the user puts the cursor somewhere in the checked text. */
  onCursor?(offset: number, line: Span): void;
  /** Each new value takes the focus, and selects that text. */
  cursor?: Span;
  proposedLines?: number[];
}

const noLines: number[] = [];

/** A file's text, with its problems underlined. `language` must keep its identity. */
export function SourcePane(props: SourceProps & { language: Extension }) {
  const { label, text, onChange, language, checkedText, diagnostics, selected, cursor } = props;
  const { proposedLines = noLines } = props;
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const readOnly = !onChange;

  const latest = useEffectEvent(() => props);
  useEffect(() => {
    const created = new EditorView({
      parent: host.current ?? undefined,
      doc: latest().text,
      extensions: [
        language,
        basics,
        lineNumbers(),
        highlightActiveLine(),
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        onTyping((typed) => latest().onChange?.(typed)),
        EditorView.updateListener.of(({ state, transactions }) => {
          const { head, empty } = state.selection.main;
          const moved = empty && transactions.some((made) => made.isUserEvent("select"));
          if (!moved || state.doc.toString() !== latest().checkedText) return;
          const { from, to } = state.doc.lineAt(head);
          latest().onCursor?.(head, { start: from, end: to });
        }),
      ],
    });
    setView(created);
    return () => created.destroy();
  }, [label, readOnly, language]);

  useEffect(() => {
    if (view) replaceText(view, text);
  }, [view, text]);

  useEffect(() => {
    if (view) showProblems(view, checkedText, diagnostics);
  }, [view, checkedText, diagnostics]);

  useEffect(() => {
    if (view?.state.doc.toString() !== checkedText) return;
    view.dispatch({ effects: setHighlights.of(highlightsFor(view.state, selected, proposedLines)) });
  }, [view, checkedText, selected, proposedLines]);

  // The cursor follows a step that is selected elsewhere, so that typing goes on from there.
  const selectedStart = selected?.start;
  useEffect(() => {
    if (!view || view.hasFocus || selectedStart === undefined || selectedStart > view.state.doc.length)
      return;
    view.dispatch({
      selection: { anchor: selectedStart },
      effects: EditorView.scrollIntoView(selectedStart, { yMargin: 60 }),
    });
  }, [view, selectedStart]);

  useEffect(() => {
    if (!view || !cursor || cursor.end > view.state.doc.length) return;
    view.dispatch({ selection: { anchor: cursor.start, head: cursor.end }, scrollIntoView: true });
    view.focus();
  }, [view, cursor]);

  return <div ref={host} style={{ flex: 1, minHeight: 0 }} />;
}
