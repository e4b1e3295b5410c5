import { isolateHistory } from "@codemirror/commands";
import {
  type EditorState,
  type Extension,
  Prec,
  StateEffect,
  StateField,
  type Transaction,
} from "@codemirror/state";
import {
  type Command,
  Decoration,
  EditorView,
  keymap,
  ViewPlugin,
  type ViewUpdate,
  WidgetType,
} from "@codemirror/view";

/** Returns what might be typed between two texts, or nothing. It never fails. */
export type Completer = (before: string, after: string, signal: AbortSignal) => Promise<string>;

const typingPause = 350;
/** More than the server sends on, so that a long file costs no more than a short one. */
const reach = 8000;

class Ghost extends WidgetType {
  readonly text: string;

  constructor(text: string) {
    super();
    this.text = text;
  }

  override eq(other: Ghost) {
    return other.text === this.text;
  }

  override get lineBreaks() {
    return this.text.split("\n").length - 1;
  }

  toDOM() {
    return Object.assign(document.createElement("span"), {
      className: "cm-ghost",
      textContent: this.text,
      ariaHidden: "true",
    });
  }
}

const offer = StateEffect.define<string>();

/** What is left of an offer after a transaction: all of it, the part not yet typed, or nothing. */
function remainder(offered: string, { changes, startState, state, docChanged, selection }: Transaction) {
  if (!docChanged) return selection ? "" : offered;
  const [from, to] = [startState.selection.main.head, state.selection.main.head];
  const typed = state.sliceDoc(from, to);
  return typed && changes.newLength - changes.length === typed.length && offered.startsWith(typed)
    ? offered.slice(typed.length)
    : "";
}

/** The text that is offered at the cursor. */
const offered = StateField.define<string>({
  create: () => "",
  update: (text, made) =>
    made.effects.findLast((effect) => effect.is(offer))?.value ?? (text && remainder(text, made)),
  provide: (field) =>
    EditorView.decorations.compute([field], (state) => {
      const text = state.field(field);
      return Decoration.set(
        text ? Decoration.widget({ widget: new Ghost(text), side: 1 }).range(state.selection.main.head) : [],
      );
    }),
});

/** Text goes in only at the end of a line, or before the brackets and quotes that close it. */
function isOpenEnded({ selection: { main }, doc }: EditorState) {
  return main.empty && /^[\s)\]}"'`;:,{]*$/.test(doc.sliceString(main.head, doc.lineAt(main.head).to));
}

const take: Command = (view) => {
  const text = view.state.field(offered);
  if (text)
    view.dispatch(view.state.replaceSelection(text), {
      scrollIntoView: true,
      annotations: isolateHistory.of("full"),
    });
  return text !== "";
};

const dismiss: Command = (view) => {
  view.dispatch({ effects: offer.of("") });
  return false;
};

/** Asks when typing pauses, and gives up a request as soon as its answer would be of no use. */
function asking(view: EditorView, complete: Completer) {
  let timer: number | undefined;
  let request: AbortController | undefined;
  function cancel() {
    clearTimeout(timer);
    request?.abort();
  }
  async function ask() {
    request = new AbortController();
    const [{ signal }, { state }] = [request, view];
    const { head } = state.selection.main;
    const text = await complete(
      state.sliceDoc(Math.max(head - reach, 0), head),
      state.sliceDoc(head, head + reach),
      signal,
    );
    if (text && !signal.aborted)
      view.dispatch({ effects: [offer.of(text), EditorView.announce.of(`Tab inserts: ${text}`)] });
  }
  return {
    destroy: cancel,
    update({ state, transactions, docChanged, selectionSet, focusChanged }: ViewUpdate) {
      const dismissed = transactions.some(({ effects }) => effects.some((effect) => effect.is(offer)));
      if (docChanged || selectionSet || focusChanged || dismissed) cancel();
      const typed = transactions.some(
        (made) => made.isUserEvent("input") && !made.isUserEvent("input.paste"),
      );
      if (typed && !state.field(offered) && isOpenEnded(state)) timer = window.setTimeout(ask, typingPause);
    },
  };
}

/** Completion as faint text after the cursor. Tab takes it, and Escape or other typing drops it. */
export function ghostText(complete: Completer): Extension {
  return [
    offered,
    ViewPlugin.define((view) => asking(view, complete)),
    EditorView.focusChangeEffect.of((_, focusing) => (focusing ? null : offer.of(""))),
    Prec.highest(
      keymap.of([
        { key: "Tab", run: take },
        { key: "Escape", run: dismiss },
      ]),
    ),
    EditorView.theme({
      ".cm-ghost": { color: "var(--text-muted)", fontStyle: "italic" },
      // Its further lines would hang like wrapped ones, and show the wrong indent.
      ".cm-line:has(.cm-ghost)": { paddingLeft: "8px", textIndent: "0" },
    }),
  ];
}
