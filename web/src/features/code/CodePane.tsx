import { pythonLanguage } from "@codemirror/lang-python";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, lineNumbers, placeholder } from "@codemirror/view";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import type { Diagnostic, Span } from "@/api/schema";
import type { Checker } from "@/core/draft/checker";
import { withCode } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { assist } from "./assist";
import { basics, highlightsFor, onTyping, replaceText, setHighlights, showProblems } from "./extensions";

interface Props {
  label: string;
  text: string;
  /** Without it the code is read-only. */
  onChange?: (text: string) => void;
  /** Knows the facts about the data. */
  checker: Checker;
  /** The text that the spans and lines below refer to, which lags behind typing for a moment. */
  checkedText: string;
  diagnostics: Diagnostic[];
  /** The code of the selected step. */
  selected?: Span;
  /** Called when the user puts the cursor somewhere in the checked text. */
  onCursor(offset: number, line: Span): void;
  /** Each new value takes the focus, and selects that text. */
  cursor?: Span;
  proposedLines: number[];
}

export default function CodePane(props: Props) {
  const { label, text, onChange, checker, checkedText, diagnostics, selected, cursor, proposedLines } = props;
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const readOnly = !onChange;

  const latest = useEffectEvent(() => props);
  useEffect(() => {
    // Diagnostics go straight to the editor, ahead of the graph and of React.
    let diagnosing = false;
    async function diagnose() {
      if (diagnosing) return;
      diagnosing = true;
      try {
        for (let done: string | undefined; done !== created.state.doc.toString(); ) {
          done = created.state.doc.toString();
          showProblems(
            created,
            done,
            (await lang.diagnose({ code: done, facts: checker.facts })).diagnostics,
          );
        }
      } finally {
        diagnosing = false;
      }
    }

    const created = new EditorView({
      parent: host.current ?? undefined,
      doc: latest().text,
      extensions: [
        assist((code) => ({ files: withCode({}, code), facts: checker.facts })),
        basics,
        pythonLanguage,
        lineNumbers(),
        highlightActiveLine(),
        placeholder("Write FlowFrame code here."),
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        onTyping((typed) => {
          diagnose().catch(() => {}); // the checker meets the same failure, and reports it
          latest().onChange?.(typed);
        }),
        EditorView.updateListener.of(({ state, transactions }) => {
          const { head, empty } = state.selection.main;
          const moved = empty && transactions.some((made) => made.isUserEvent("select"));
          if (!moved || state.doc.toString() !== latest().checkedText) return;
          const { from, to } = state.doc.lineAt(head);
          latest().onCursor(head, { start: from, end: to });
        }),
      ],
    });
    setView(created);
    return () => created.destroy();
  }, [label, readOnly, checker]);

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
