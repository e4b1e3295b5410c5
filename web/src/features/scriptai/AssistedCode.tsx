import { EditorView, keymap } from "@codemirror/view";
import { GitCompareArrows } from "lucide-react";
import { lazy, type ReactNode, Suspense, useEffect, useMemo, useRef, useState } from "react";
import { shortcutLabel } from "@/core/actions/keys";
import { perform, useAction } from "@/core/actions/registry";
import { Button, Tip } from "@/ui/Button";
import { Loading } from "@/ui/Status";
import { usePendingTurn } from "../chat/queries";
import { openChat } from "../chat/unsent";
import { ghostText } from "../code/ghost";
import { PaneExtension } from "../code/LanguagePane";
import { chipOf } from "../mentions/mentions";
import { type CodeSubject, isAbout, selectionIn, showReview, useCodeEditor } from "./editing";
import styles from "./ScriptAi.module.css";
import { useCompleter } from "./useCompletion";

const CodeReview = lazy(() => import("./CodeReview"));

interface Props extends CodeSubject {
  language: string;
  /** False for data, which completion would send to the model. */
  completes?: boolean;
  /** Is called before the chat is opened on the code. */
  onAsk?(): void;
  /** The editor, with one LanguagePane in it. */
  children: ReactNode;
}

function askAboutCode() {
  perform("copilot.ask");
  return true;
}

const following = [
  EditorView.updateListener.of(({ state, selectionSet, docChanged }) => {
    if (selectionSet || docChanged) useCodeEditor.setState({ state });
  }),
  // In a dialog, the page's keys are not heard.
  keymap.of([{ key: "Mod-l", run: askAboutCode }]),
];

/** Gives an editor completion and the chat's key, and shows what the copilot proposes in its place. It fills a column. */
export function AssistedCode({ draft, place, language, completes = true, onAsk, children }: Props) {
  const complete = useCompleter(language, completes);
  const extension = useMemo(() => [ghostText(complete), following], [complete]);
  const pending = usePendingTurn(draft.id);
  const turn = isAbout(pending, place) ? pending : undefined;
  const { host, isShown, focus, putOff } = useReview(turn?.id);

  useEffect(() => () => useCodeEditor.setState({ state: undefined }), []);
  useAction("copilot.ask", () => {
    onAsk?.();
    openChat(draft.id, { chips: isShown ? [] : selectionIn().map(chipOf) });
  });

  return (
    <div ref={host} className={styles.column}>
      {turn && isShown && (
        <Suspense fallback={<Loading>Loading the change…</Loading>}>
          <CodeReview key={turn.id} {...{ draft, place, turn, language, focus }} onPutOff={putOff} />
        </Suspense>
      )}
      {turn && !isShown && (
        <div className={styles.waiting} data-tone="accent">
          <span role="status" className="truncate spacer">
            The copilot proposes a change.
          </span>
          <Tip label="Against the code as it now is" shortcut={shortcutLabel("copilot.review")}>
            <Button icon={GitCompareArrows} onPress={showReview}>
              Review
            </Button>
          </Tip>
        </div>
      )}
      <div className={styles.column} hidden={isShown} data-editor>
        <PaneExtension value={extension}>{children}</PaneExtension>
      </div>
    </div>
  );
}

/** A proposal takes the editor's place, unless the user is at work there: their next Enter would apply it. */
function useReview(turn: string | undefined) {
  const host = useRef<HTMLDivElement>(null);
  const focus = useCodeEditor(({ reviews }) => reviews);
  const [shown, setShown] = useState<string>();
  const isShown = turn !== undefined && shown === turn;

  useEffect(() => {
    if (!host.current?.querySelector("[data-editor]")?.contains(document.activeElement)) setShown(turn);
  }, [turn]);
  useEffect(() => {
    if (focus) setShown(turn);
  }, [turn, focus]);

  // The focus goes back to the code from a review that has gone with it.
  useEffect(() => {
    if (!isShown) return;
    const within = host.current;
    return () => {
      useCodeEditor.setState({ reviews: 0 });
      if (document.activeElement === document.body)
        within?.querySelector<HTMLElement>("[data-editor] .cm-content")?.focus();
    };
  }, [isShown]);

  return { host, isShown, focus, putOff: () => setShown(undefined) };
}
