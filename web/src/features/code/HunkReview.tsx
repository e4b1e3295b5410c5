import { EditorState } from "@codemirror/state";
import { type Command, EditorView, lineNumbers } from "@codemirror/view";
import { Check, ChevronDown, ChevronUp, X } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { Button, IconButton, Tip } from "@/ui/Button";
import { basics } from "./extensions";
import styles from "./HunkReview.module.css";
import { apply, discard, hunks, hunksOf, move, type Sides, sidesOf } from "./hunks";
import { useGrammar } from "./LanguagePane";

interface Props extends Sides {
  label: string;
  language: string;
  /** Gets the sides after each decision: an applied hunk is in both, and a discarded one in neither. */
  onDecide(sides: Sides): void;
  /** Each new value but 0 takes the focus. */
  focus?: number;
  /** Goes at the end of the bar. */
  children?: ReactNode;
}

/** Proposed code as hunks, to apply or discard one by one. It fills a column. */
export function HunkReview({ label, language, code, proposed, onDecide, focus, children }: Props) {
  const grammar = useGrammar(language);
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const [{ at, count }, setPlace] = useState({ at: 0, count: 0 });

  function decideAll(applied: boolean) {
    const kept = applied ? proposed : code;
    onDecide({ code: kept, proposed: kept });
  }
  const latest = useEffectEvent(() => ({ onDecide, decideAll }));

  useEffect(() => {
    const created = new EditorView({ parent: host.current ?? undefined });
    setView(created);
    return () => created.destroy();
  }, []);

  useEffect(() => {
    if (!view || !grammar) return;
    const shown = getShown(view);
    if (shown?.code === code && shown.proposed === proposed) return;
    const extensions = [
      hunks(code, (applied) => latest().decideAll(applied)),
      grammar,
      basics,
      lineNumbers(),
      EditorState.readOnly.of(true),
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
      EditorView.updateListener.of(({ state, transactions }) => {
        const { hunks, at } = hunksOf(state);
        setPlace((old) => (old.at === at && old.count === hunks.length ? old : { at, count: hunks.length }));
        if (transactions.some((made) => made.isUserEvent("accept") || made.isUserEvent("revert")))
          latest().onDecide(sidesOf(state));
      }),
    ];
    view.setState(EditorState.create({ doc: proposed, extensions }));
    move(0)(view);
  }, [view, grammar, label, code, proposed]);

  useEffect(() => {
    if (focus && grammar) view?.focus();
  }, [view, grammar, focus]);

  const run = (command: Command) => () => view && command(view);
  return (
    <>
      <div className={styles.bar} data-tone="accent" role="toolbar" aria-label="Review">
        <strong role="status">
          Change {at + 1} of {count}
        </strong>
        <IconButton icon={ChevronUp} label="Previous change" shortcut="↑" onPress={run(move(-1))} />
        <IconButton icon={ChevronDown} label="Next change" shortcut="↓" onPress={run(move(1))} />
        <IconButton icon={Check} label="Apply this change" shortcut="Enter" onPress={run(apply)} />
        <IconButton icon={X} label="Discard this change" shortcut="Backspace" onPress={run(discard)} />
        <div className={styles.all}>
          {children}
          <Tip label="Drops the changes that are left" shortcut="Shift+Backspace">
            <Button onPress={() => decideAll(false)}>Discard all</Button>
          </Tip>
          <Tip label="As one undo step" shortcut="Shift+Enter">
            <Button variant="primary" onPress={() => decideAll(true)}>
              Apply all
            </Button>
          </Tip>
        </div>
      </div>
      <div ref={host} className={styles.code} />
    </>
  );
}

/** A view that has yet to be given its hunks shows nothing. */
const getShown = ({ state }: EditorView) => (state.readOnly ? sidesOf(state) : undefined);
