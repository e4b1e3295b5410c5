import { defaultKeymap, historyKeymap, redoDepth, undoDepth } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentUnit } from "@codemirror/language";
import type { Diagnostic as Marker } from "@codemirror/lint";
import { EditorState, type Extension, type StateCommand, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightActiveLine,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import type { Diagnostic, Fix, Span } from "@/api/schema";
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

export function markersFor(diagnostics: Diagnostic[], onFix?: (fix: Fix) => void): Marker[] {
  return diagnostics.map(({ span, severity, message, hint, fixes = [] }) => ({
    from: span.start,
    to: span.end,
    severity: severity === "error" ? "error" : "warning",
    message: hint ? `${message}\n${hint}` : message,
    actions: onFix && fixes.map((fix) => ({ name: fix.title, apply: () => onFix(fix) })),
  }));
}

const hasOwnHistory: StateCommand = ({ state }) => undoDepth(state) + redoDepth(state) > 0;

// With no typing of its own to undo, the editor leaves these keys to the pipeline's history.
const typingHistoryKeys = historyKeymap.map((binding) => ({
  ...binding,
  preventDefault: false,
  run: (view: EditorView) => hasOwnHistory(view) && (binding.run?.(view) || true),
}));

export const basics: Extension = [
  // Spans count every character, so a carriage return in stored text must stay in the document.
  EditorState.lineSeparator.of("\n"),
  EditorView.clipboardInputFilter.of((text) => text.replaceAll("\r\n", "\n")),
  EditorView.lineWrapping,
  lineNumbers(),
  highlightActiveLine(),
  bracketMatching(),
  indentUnit.of("    "),
  placeholder("Write FlowFrame code here."),
  pythonLanguage,
  keymap.of([...typingHistoryKeys, ...defaultKeymap]),
  highlights,
  theme,
];
