import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

export const wash = (token: string, percent: number) =>
  `color-mix(in srgb, var(${token}) ${percent}%, transparent)`;
const wavy = (token: string) => ({
  backgroundImage: "none",
  textDecoration: `underline wavy var(${token}) 1px`,
  textDecorationSkipInk: "none",
  textUnderlineOffset: "3px",
});

const kindMarks = {
  column: "▥",
  frame: "▦",
  variable: "x",
  namespace: "{}",
  method: "ƒ",
  keyword: "=",
  choice: "○",
  type: "T",
  file: "▤",
};

const chrome = EditorView.theme({
  // Not "&" alone, which is also the box that holds the tooltips.
  "&.cm-editor": { height: "100%", fontSize: "12px" },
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
    color: "var(--text)",
    border: "1px solid var(--border-strong)",
    borderRadius: "var(--radius)",
    background: "var(--surface-raised)",
    boxShadow: "var(--shadow-large)",
  },
  ".cm-tooltip-hover": { overflow: "hidden auto" },
  ".cm-tooltip-section:not(:first-child)": { borderTop: "1px solid var(--border)" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": {
    minWidth: "220px",
    maxWidth: "400px",
    maxHeight: "224px",
    padding: "4px",
    font: "12px/24px var(--font-code)",
    fontVariantLigatures: "none",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": {
    display: "flex",
    alignItems: "center",
    gap: "8px",
    padding: "0 8px 0 4px",
    borderRadius: "4px",
    lineHeight: "24px",
  },
  ".cm-tooltip-autocomplete ul li[aria-selected]": { background: wash("--accent", 14), color: "var(--text)" },
  ".cm-completionLabel": { overflow: "hidden", textOverflow: "ellipsis" },
  ".cm-completionMatchedText": { color: "var(--accent)", fontWeight: "600", textDecoration: "none" },
  ".cm-completionDetail": { margin: "0 0 0 auto", color: "var(--text-muted)", font: "11px var(--font)" },
  ".cm-completionIcon": {
    flex: "none",
    width: "14px",
    padding: "0",
    color: "var(--text-muted)",
    opacity: "1",
  },
  ...Object.fromEntries(
    Object.entries(kindMarks).map(([kind, mark]) => [
      `.cm-completionIcon-${kind}:after`,
      { content: `"${mark}" / ""` },
    ]),
  ),
  ".cm-tooltip.cm-completionInfo": {
    width: "max-content",
    margin: "0 4px",
    padding: "0",
    whiteSpace: "normal",
  },
  ".cm-card": {
    display: "grid",
    gap: "2px",
    padding: "8px 10px",
    font: "12px/18px var(--font)",
    overflowWrap: "anywhere",
  },
  ".cm-card-title": { fontFamily: "var(--font-code)", fontVariantLigatures: "none", fontWeight: "600" },
  ".cm-card-note": { color: "var(--text-muted)" },
  ".cm-card-row": { display: "flex", justifyContent: "space-between", gap: "24px" },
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
  { tag: [tags.typeName, tags.definition(tags.propertyName)], color: "var(--syntax-call)" },
  { tag: tags.comment, color: "var(--text-muted)", fontStyle: "italic" },
]);

export const theme = [chrome, syntaxHighlighting(colours)];

/** For code in a form's field. */
export const compact = EditorView.theme({
  "&.cm-editor .cm-scroller": { maxHeight: "240px" },
  "&.cm-editor .cm-content": { padding: "3px 0" },
  "&.cm-editor .cm-line": { padding: "0 8px", textIndent: "0" },
});
