import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  type CompletionResult,
  closeBrackets,
  closeBracketsKeymap,
  insertBracket,
  type Completion as Option,
  pickedCompletion,
  startCompletion,
} from "@codemirror/autocomplete";
import { ensureSyntaxTree, language } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import {
  activateHover,
  closeHoverTooltips,
  type EditorView,
  hasHoverTooltips,
  hoverTooltip,
  keymap,
  tooltips,
} from "@codemirror/view";
import { queryClient } from "@/api/queries";
import type { Completion, Explanation, File, PlaceRequest } from "@/api/schema";
import { typeLabel } from "@/core/columns";
import { lang } from "@/core/lang/client";

/** Says what an editor's text is to the language service: a whole pipeline, or a field of one. */
type Subject = (text: string) => Omit<PlaceRequest, "offset">;

function element(className: string, ...children: (Node | string)[]) {
  const made = document.createElement("div");
  made.className = className;
  made.append(...children);
  return made;
}

const mostColumns = 12;

function card({ title, detail, doc, columns = [] }: Omit<Explanation, "span">) {
  const row = (name: string, note = "") =>
    element("cm-card-row", element("", name), element("cm-card-note", note));
  const made = element("cm-card", element("cm-card-title", title));
  if (doc) made.append(element("", doc));
  if (detail) made.append(element("cm-card-note", doc ? `→ ${detail}` : detail));
  made.append(...columns.slice(0, mostColumns).map(({ name, type }) => row(name, typeLabel(type))));
  if (columns.length > mostColumns) made.append(row("", `and ${columns.length - mostColumns} more`));
  return made;
}

/** Only what is before the cursor is matched, but the `rest` characters after it are replaced too. */
function toOption(completion: Completion, rank: number, rest: number): Option {
  const { label, kind, insert, opens_call, detail, signature, doc } = completion;
  return {
    label,
    detail,
    type: kind,
    // Among equal matches, the service's order holds.
    sortText: String(rank).padStart(6, "0"),
    info: signature ? () => card({ title: signature, doc }) : undefined,
    apply(view, option, from, to) {
      view.dispatch({
        changes: { from, to: to + rest, insert },
        selection: { anchor: from + insert.length },
        annotations: pickedCompletion.of(option),
        userEvent: "input.complete",
        scrollIntoView: true,
      });
      // As if typed, so that typing the closing bracket steps over the one that is added.
      if (opens_call)
        view.dispatch(insertBracket(view.state, "(") ?? view.state.update(view.state.replaceSelection("(")));
      if (/[.=]$/.test(insert)) startCompletion(view);
    },
  };
}

/** Elsewhere the list would be in the way of Enter, so it waits to be asked for. */
function invitesCompletion({ state, pos }: CompletionContext): boolean {
  const before = state.sliceDoc(Math.max(0, pos - 2), pos);
  const isFormula = !state.facet(language);
  if (isFormula) return /[\p{L}\p{N}_[]$/u.test(before);
  if (/[\p{L}\p{N}_."']$/u.test(before)) return true;
  // On a busy machine the parser may not have got this far yet.
  return ensureSyntaxTree(state, pos, 200)?.resolveInner(pos, -1).name === "String";
}

async function complete(subject: Subject, context: CompletionContext) {
  const { state, pos, explicit } = context;
  if (!explicit && !invitesCompletion(context)) return null;
  const data_files = queryClient.getQueryData<File[]>(["files"])?.map(({ name }) => name);
  const { span, completions } = await lang.complete({
    ...subject(state.doc.toString()),
    offset: pos,
    data_files,
  });
  return {
    from: span.start,
    options: completions.map((completion, rank) => toOption(completion, rank, span.end - pos)),
    validFor: (typed) =>
      /^[\p{L}\p{N}_]*$/u.test(typed) || completions.some(({ label }) => label.startsWith(typed)),
  } satisfies CompletionResult;
}

async function explain(subject: Subject, view: EditorView, position: number, side: number) {
  const offset = side < 0 ? position - 1 : position;
  const { explanation } = await lang.hover({ ...subject(view.state.doc.toString()), offset });
  if (!explanation) return null;
  return {
    pos: explanation.span.start,
    end: explanation.span.end,
    create: () => ({ dom: card(explanation) }),
  };
}

const hoverKeys = keymap.of([
  {
    key: "F1",
    preventDefault: true,
    run(view) {
      const { head } = view.state.selection.main;
      activateHover(view, head, /[\p{L}\p{N}_"']/u.test(view.state.sliceDoc(head, head + 1)) ? 1 : -1);
      return true;
    },
  },
  {
    key: "Escape",
    run(view) {
      const showing = hasHoverTooltips(view.state);
      if (showing) view.dispatch({ effects: closeHoverTooltips });
      return showing;
    },
  },
]);

/** Completion and hover, both answered by the language service. */
export function assist(subject: Subject): Extension {
  return [
    // Outside the editor, so that a small pane or field does not cut them off.
    tooltips({ parent: document.querySelector("main") ?? document.body }),
    closeBrackets(),
    autocompletion({ override: [(context) => complete(subject, context)], activateOnTypingDelay: 60 }),
    hoverTooltip((view, position, side) => explain(subject, view, position, side), { hideOnChange: true }),
    keymap.of([{ key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap]),
    hoverKeys,
  ];
}
