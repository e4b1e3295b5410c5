import {
  defaultKeymap,
  history,
  historyKeymap,
  isolateHistory,
  redoDepth,
  undoDepth,
} from "@codemirror/commands";
import { bracketMatching, indentUnit } from "@codemirror/language";
import { type Diagnostic as Marker, setDiagnostics } from "@codemirror/lint";
import {
  Compartment,
  EditorState,
  type Extension,
  type StateCommand,
  StateEffect,
  StateField,
  Transaction,
} from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, keymap } from "@codemirror/view";
import type { Diagnostic, Span } from "@/api/schema";
import { quickFixKeys } from "./quickFix";
import { theme } from "./theme";

/** Replaces the highlights; later edits move them along. */
export const setHighlights = StateEffect.define<DecorationSet>();

const highlights = StateField.define({
  create: () => Decoration.none,
  update: (current, { effects, changes }) =>
    effects.findLast((effect) => effect.is(setHighlights))?.value ?? current.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

const selectedStep = Decoration.mark({ class: "cm-selected-step" });
const proposedLine = Decoration.line({ class: "cm-proposed" });

export function highlightsFor(state: EditorState, step: Span | undefined, lines: number[]): DecorationSet {
  const ranges = lines.map((line) => proposedLine.range(state.doc.line(line).from));
  if (step && step.end > step.start) ranges.push(selectedStep.range(step.start, step.end));
  return Decoration.set(ranges, true);
}

function markerFor({ span, severity, message, hint, fixes = [] }: Problem, text: string): Marker {
  return {
    from: span.start,
    to: span.end,
    severity: severity === "error" ? "error" : "warning",
    message: hint ? `${message}\n${hint}` : message,
    actions: fixes.map(({ title, edits }) => ({
      name: title,
      apply(view) {
        // A fix holds only for the text that it was made for.
        if (view.state.doc.toString() !== text) return;
        const changes = edits.map(({ span, text }) => ({ from: span.start, to: span.end, insert: text }));
        view.dispatch({ changes, annotations: isolateHistory.of("full") });
        view.focus();
      },
    })),
  };
}

export type Problem = Pick<Diagnostic, "span" | "severity" | "message" | "hint" | "fixes">;

/** Underlines the problems of a text, unless the editor has moved on from it. */
export function showProblems(view: EditorView, text: string, problems: Problem[]) {
  if (view.state.doc.toString() !== text) return;
  const markers = problems.map((problem) =>
    markerFor(view.state.readOnly ? { ...problem, fixes: [] } : problem, text),
  );
  view.dispatch(setDiagnostics(view.state, markers));
}

const typingHistory = new Compartment();

const hasOwnHistory: StateCommand = ({ state }) => undoDepth(state) + redoDepth(state) > 0;

// With no typing of its own to undo, the editor leaves these keys to the pipeline's history.
const typingHistoryKeys = historyKeymap.map((binding) => ({
  ...binding,
  preventDefault: false,
  run: (view: EditorView) => hasOwnHistory(view) && (binding.run?.(view) || true),
}));

/** What the pane and a form's field share. */
export const basics: Extension = [
  // Spans count every character, so a carriage return in stored text must stay in the document.
  EditorState.lineSeparator.of("\n"),
  EditorView.clipboardInputFilter.of((text) => text.replaceAll("\r\n", "\n")),
  EditorView.lineWrapping,
  bracketMatching(),
  indentUnit.of("    "),
  typingHistory.of(history()),
  // Mod-Enter runs the pipeline, and Mod-i shows the copilot.
  keymap.of([
    ...typingHistoryKeys,
    ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter" && key !== "Mod-i"),
  ]),
  quickFixKeys,
  highlights,
  theme,
];

/** Shows text that came from elsewhere. Earlier typing can no longer be undone key by key. */
export function replaceText(view: EditorView, text: string) {
  const old = view.state.doc.toString();
  if (old === text) return;
  // Only what differs is replaced, so that the cursor and the scroll position stay with their code.
  const shorter = Math.min(old.length, text.length);
  let start = 0;
  while (start < shorter && old[start] === text[start]) start++;
  let kept = 0;
  while (kept < shorter - start && old.at(-1 - kept) === text.at(-1 - kept)) kept++;
  view.dispatch({
    changes: { from: start, to: old.length - kept, insert: text.slice(start, text.length - kept) },
    effects: typingHistory.reconfigure([]),
    annotations: [Transaction.addToHistory.of(false), Transaction.remote.of(true)],
  });
  view.dispatch({ effects: typingHistory.reconfigure(history()) });
}

/** Calls back with the text after each edit that was made in the editor itself. */
export function onTyping(report: (text: string, view: EditorView) => void): Extension {
  return EditorView.updateListener.of(({ docChanged, transactions, state, view }) => {
    if (docChanged && !transactions.some((made) => made.annotation(Transaction.remote)))
      report(state.doc.toString(), view);
  });
}
