import type { EditorState } from "@codemirror/state";
import { create } from "zustand";
import type { CodePlace, Mention, Turn } from "@/api/schema";
import { useAction } from "@/core/actions/registry";
import type { Draft } from "@/core/draft/draft";
import { usePreferences } from "@/core/preferences";
import { phone } from "@/core/useMediaQuery";
import { toast } from "@/ui/Toasts";
import { useModelLack } from "../assists/useModelCall";
import { useAsk, useLastTurn, usePendingTurn } from "../chat/queries";
import { isActive } from "../chat/transcript";
import { showModelSettings } from "../settings/queries";

/** The code that the copilot is asked about. */
export interface CodeSubject {
  draft: Draft;
  place: CodePlace;
  /** Goes with every request, as the schema of the database in the test's form does. */
  implied?: Mention[];
}

/** The files that a pending turn has yet to change, by name. One that it deletes has no text. */
export function proposedFiles(turn: Turn | undefined): Record<string, string | undefined> {
  const { before = {}, after = {} } = turn?.change?.items[0] ?? {};
  const names = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
  return Object.fromEntries(names.sort().map((name) => [name, after[name]]));
}

export const isAbout = (turn: Turn | undefined, { step, file }: CodePlace): turn is Turn =>
  file ? Object.hasOwn(proposedFiles(turn), file) : turn?.place !== undefined && turn.place.step === step;

/** The one code editor on show. `reviews` counts the times that its review has been asked for. */
export const useCodeEditor = create<{ state?: EditorState; reviews: number }>(() => ({ reviews: 0 }));

export function showReview() {
  // There the chat covers the editor.
  if (matchMedia(phone).matches) usePreferences.setState({ chatOpen: false });
  useCodeEditor.setState(({ reviews }) => ({ reviews: reviews + 1 }));
}

/** Binds the key that goes to a pending change to an item's code. Returns whether its review has been asked for. */
export function useReviewAction(draft: Draft): boolean {
  useAction("copilot.review", showReview, usePendingTurn(draft.id)?.place !== undefined);
  return useCodeEditor(({ reviews }) => reviews > 0);
}

const longestSelection = 100_000;

/** What is selected in the code, if anything. */
export function selectionIn(state = useCodeEditor.getState().state): Mention[] {
  if (!state || state.selection.main.empty) return [];
  const { from, to } = state.selection.main;
  const [first, last] = [state.doc.lineAt(from).number, state.doc.lineAt(to - 1).number];
  const label = first === last ? `Line ${first}` : `Lines ${first}–${last}`;
  return [{ kind: "selection", text: state.sliceDoc(from, Math.min(to, from + longestSelection)), label }];
}

/** Sends a request about some code, and shows the chat in which it is answered. */
export function useCodeAsk({ draft, place, implied = [] }: CodeSubject) {
  const { mutateAsync, isPending } = useAsk(draft, { inline: true });
  const lack = useModelLack();
  const isBusy = isActive(useLastTurn(draft.id)) || isPending;
  async function ask(
    mode: "explain" | "generate" | "edit" | "fix",
    request?: string,
    context: Mention[] = [],
  ) {
    await mutateAsync({ mode, request, place, context: [...context, ...implied] });
    usePreferences.setState({ chatOpen: true });
  }
  /** For a button, which has nowhere to show what went wrong. */
  function press(...request: Parameters<typeof ask>) {
    if (lack?.mayConnect) showModelSettings();
    else if (lack) toast("warning", lack.reason);
    else ask(...request).catch(({ message }) => toast("danger", message));
  }
  return { ask, press, isBusy };
}
