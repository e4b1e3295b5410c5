import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const wash = (token: string, percent: number) => `color-mix(in srgb, var(${token}) ${percent}%, transparent)`;
const wavy = (token: string) => ({
  backgroundImage: "none",
  textDecoration: `underline wavy var(${token}) 1px`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});

const chrome = EditorView.theme({
  "&": { height: "100%", fontSize: "12px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--font-code)", fontVariantLigatures: "none", lineHeight: "20px" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  // Wrapped lines hang, so that each statement's start stands out.
  ".cm-line": { padding: "0 12px 0 calc(8px + 2ch)", textIndent: "-2ch" },
  ".cm-gutters": { border: "none", background: "var(--surface)", color: "var(--text-muted)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "36px", padding: "0 8px", fontSize: "11px" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: wash("--text", 3) },
  "&.cm-focused .cm-matchingBracket": { background: wash("--accent", 18) },
  ".cm-placeholder": { color: "var(--text-muted)", textIndent: "0" },
  ".cm-selected-step": { background: wash("--accent", 12), borderRadius: "2px", padding: "2px 0" },
  ".cm-line.cm-proposed": { background: wash("--success", 7), boxShadow: "inset 2px 0 var(--success)" },
  ".cm-lintRange-error": wavy("--danger"),
  ".cm-lintRange-warning": wavy("--warning"),
  ".cm-lintPoint-error:after": { borderBottomColor: "var(--danger)" },
  ".cm-tooltip": {
    maxWidth: "420px",
    overflow: "hidden",
    border: "1px solid var(--border-strong)",
    borderRadius: "var(--radius)",
    background: "var(--surface-raised)",
    boxShadow: "var(--shadow-large)",
  },
  ".cm-diagnostic": { padding: "6px 10px", font: "13px/20px var(--font)" },
  ".cm-diagnostic-error": { borderLeft: "2px solid var(--danger)" },
  ".cm-diagnostic-warning": { borderLeft: "2px solid var(--warning)" },
  ".cm-diagnosticAction": {
    display: "block",
    margin: "4px 0 0",
    padding: "0",
    background: "none",
    color: "var(--accent)",
    fontWeight: "500",
  },
});

const colours = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--syntax-keyword)" },
  { tag: [tags.string, tags.escape], color: "var(--syntax-string)" },
  { tag: tags.number, color: "var(--syntax-number)" },
  { tag: [tags.function(tags.propertyName), tags.function(tags.variableName)], color: "var(--syntax-call)" },
  { tag: tags.comment, color: "var(--text-muted)", fontStyle: "italic" },
]);

export const theme = [chrome, syntaxHighlighting(colours)];
