import { history } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { Diagnostic, Fix, Span } from "@/api/schema";
import { basics, highlightsFor, markersFor, setHighlights } from "./extensions";

interface Props {
  label: string;
  text: string;
  /** Without it the code is read-only. */
  onChange?: (text: string) => void;
  /** The text that the spans and lines below refer to, which lags behind typing for a moment. */
  checkedText: string;
  diagnostics: Diagnostic[];
  onFix?: (fix: Fix) => void;
  /** The code of the selected step. */
  selected?: Span;
  /** Each new value takes the focus, and selects that text. */
  cursor?: Span;
  proposedLines: number[];
}

const typingHistory = new Compartment();

export default function CodePane(props: Props) {
  const { label, text, onChange, checkedText, diagnostics, onFix, selected, cursor, proposedLines } = props;
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const readOnly = !onChange;

  const currentText = useEffectEvent(() => text);
  const reportEdit = useEffectEvent((edited: string) => edited !== text && onChange?.(edited));
  useEffect(() => {
    const created = new EditorView({
      parent: host.current ?? undefined,
      doc: currentText(),
      extensions: [
        basics,
        typingHistory.of(history()),
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(
          ({ docChanged, state }) => docChanged && reportEdit(state.doc.toString()),
        ),
      ],
    });
    setView(created);
    return () => created.destroy();
  }, [label, readOnly]);

  useEffect(() => {
    if (view && view.state.doc.toString() !== text) replaceText(view, text);
  }, [view, text]);

  useEffect(() => {
    if (view?.state.doc.toString() !== checkedText) return;
    view.dispatch(setDiagnostics(view.state, markersFor(diagnostics, onFix)), {
      effects: setHighlights.of(highlightsFor(view.state, selected, proposedLines)),
    });
  }, [view, checkedText, diagnostics, onFix, selected, proposedLines]);

  const selectedStart = selected?.start;
  useEffect(() => {
    if (!view || view.hasFocus || selectedStart === undefined || selectedStart > view.state.doc.length)
      return;
    view.dispatch({ effects: EditorView.scrollIntoView(selectedStart, { yMargin: 60 }) });
  }, [view, selectedStart]);

  useEffect(() => {
    if (!view || !cursor || cursor.end > view.state.doc.length) return;
    view.dispatch({ selection: { anchor: cursor.start, head: cursor.end }, scrollIntoView: true });
    view.focus();
  }, [view, cursor]);

  return <div ref={host} style={{ flex: 1, minHeight: 0 }} />;
}

/** Shows text that came from elsewhere. Earlier typing can no longer be undone key by key. */
function replaceText(view: EditorView, text: string) {
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: text },
    selection: { anchor: Math.min(view.state.selection.main.head, text.length) },
    effects: typingHistory.reconfigure([]),
    annotations: Transaction.addToHistory.of(false),
  });
  view.dispatch({ effects: typingHistory.reconfigure(history()) });
}
