import { acceptChunk, getChunks, getOriginalDoc, rejectChunk, unifiedMergeView } from "@codemirror/merge";
import { type EditorState, type Extension, Prec, Text } from "@codemirror/state";
import { type Command, Decoration, EditorView, keymap } from "@codemirror/view";
import { wash } from "./theme";

/** The code as it is, and as it would be with every hunk applied. A review is over when they are the same. */
export interface Sides {
  code: string;
  proposed: string;
}

export const sidesOf = (state: EditorState): Sides => ({
  code: getOriginalDoc(state).toString(),
  proposed: state.doc.toString(),
});

/** The hunks that are left, and which of them the cursor is at or before. */
export function hunksOf(state: EditorState) {
  const hunks = getChunks(state)?.chunks ?? [];
  const next = hunks.findIndex(({ endB }) => endB >= state.selection.main.head);
  return { hunks, at: next < 0 ? hunks.length - 1 : next };
}

export const move =
  (by: number): Command =>
  (view) => {
    const { hunks, at } = hunksOf(view.state);
    const hunk = hunks.at((at + by) % hunks.length);
    const anchor = Math.min(hunk?.fromB ?? 0, view.state.doc.length);
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    return true;
  };

const decide =
  (decision: typeof acceptChunk): Command =>
  (view) => {
    const { hunks, at } = hunksOf(view.state);
    if (hunks[at]) decision(view, hunks[at].fromB);
    return move(0)(view);
  };

export const apply = decide(acceptChunk);
export const discard = decide(rejectChunk);

function control(type: "accept" | "reject", onPress: (event: MouseEvent) => void) {
  const button = document.createElement("button");
  // The keys and the bar do the same, so these are no stops for Tab.
  Object.assign(button, { type: "button", name: type, tabIndex: -1, onclick: onPress });
  button.textContent = type === "accept" ? "Apply" : "Discard";
  return button;
}

const firstLine = Decoration.line({ class: "cm-current-start" });
const ownLine = Decoration.line({ class: "cm-current-hunk" });

const currentHunk = EditorView.decorations.of(({ state }) => {
  const { hunks, at } = hunksOf(state);
  const { fromB = 0, toB = 0 } = hunks[at] ?? {};
  const lines = [firstLine.range(state.doc.lineAt(Math.min(fromB, state.doc.length)).from)];
  for (let from = fromB; from < toB && from <= state.doc.length; from = state.doc.lineAt(from).to + 1)
    lines.push(ownLine.range(from));
  return Decoration.set(lines, true);
});

const marked = "inset 3px 0 var(--accent)";

const look = EditorView.theme({
  "&.cm-merge-b .cm-changedLine": { background: wash("--success", 9) },
  "&.cm-merge-b .cm-changedText": { background: wash("--success", 14) },
  "&.cm-merge-b .cm-deletedChunk": { padding: "0", background: wash("--danger", 7) },
  "&.cm-merge-b .cm-deletedChunk .cm-deletedText": { background: wash("--danger", 12) },
  ".cm-deletedLine": { padding: "0 12px 0 calc(8px + 2ch)", textIndent: "-2ch" },
  "&.cm-merge-b .cm-deletedLine del": { textDecoration: `line-through ${wash("--danger", 45)}` },
  ".cm-current-hunk, .cm-deletedChunk:has(+ .cm-current-start)": { boxShadow: marked },
  "&.cm-merge-b .cm-deletedChunk .cm-chunkButtons": {
    position: "static",
    display: "flex",
    justifyContent: "end",
    gap: "4px",
    padding: "2px 6px",
    background: "var(--surface-sunken)",
  },
  ".cm-deletedChunk:has(+ .cm-current-start) .cm-chunkButtons": { boxShadow: marked },
  "&.cm-merge-b .cm-deletedChunk .cm-chunkButtons button[name]": {
    margin: "0",
    padding: "0 8px",
    border: "1px solid var(--border-strong)",
    borderRadius: "4px",
    background: "var(--surface-raised)",
    color: "var(--text)",
    font: "500 12px/22px var(--font)",
  },
  "&.cm-merge-b .cm-deletedChunk .cm-chunkButtons button[name]:hover": { borderColor: "var(--accent)" },
});

/** The default gives up by size, and would make one hunk of many small changes to a long file. */
const diffConfig = { timeout: 300 };

/** Shows an editor's text as hunks against `code`, each of which can be applied or discarded. */
export function hunks(code: string, decideAll: (applied: boolean) => void): Extension {
  const all = (applied: boolean) => () => {
    decideAll(applied);
    return true;
  };
  return [
    unifiedMergeView({
      original: Text.of(code.split("\n")),
      mergeControls: control,
      gutter: false,
      diffConfig,
    }),
    currentHunk,
    look,
    Prec.highest(
      keymap.of([
        { key: "Enter", run: apply, shift: all(true) },
        { key: "Backspace", run: discard, shift: all(false) },
        { key: "Delete", run: discard, shift: all(false) },
        { key: "ArrowDown", run: move(1) },
        { key: "ArrowUp", run: move(-1) },
      ]),
    ),
  ];
}
