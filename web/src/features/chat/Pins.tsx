import { AtSign, Pin, X } from "lucide-react";
import { Button } from "react-aria-components";
import { useStore } from "zustand";
import type { Node } from "@/api/schema";
import { Tip } from "@/ui/Button";
import { titleOf } from "../canvas/looks";
import { useEditor } from "../editor/context";
import styles from "./Composer.module.css";

const mostShown = 5;

/** The selected steps, less any that only a proposal has: the copilot works on the draft. */
export function useSelectedSteps(): Node[] {
  const { open, selection } = useEditor();
  const nodes = useStore(open.checker.store, ({ graph }) =>
    selection.length > 0 ? graph?.nodes : undefined,
  );
  return nodes?.filter(({ id }) => selection.includes(id)) ?? [];
}

/** What the next message is about. A pin is a selected step, so removing it deselects the step. */
export function Pins({ steps }: { steps: Node[] }) {
  const { selection, selectMany } = useEditor();
  if (steps.length === 0) {
    return (
      <p className={styles.pins} title="Select steps to ask about just them and what they read">
        <span className={styles.pin}>
          <AtSign />
          flow
        </span>
        The whole pipeline
      </p>
    );
  }
  return (
    <ul className={styles.pins} aria-label="Pinned steps">
      {steps.slice(0, mostShown).map((step) => (
        <li key={step.id} className={styles.pin} data-tone="accent">
          <Pin />
          <span className="truncate">{titleOf(step)}</span>
          <Button
            aria-label={`Unpin ${titleOf(step)}`}
            onPress={() => selectMany(selection.filter((id) => id !== step.id))}
          >
            <X />
          </Button>
        </li>
      ))}
      {steps.length > mostShown && <li>and {steps.length - mostShown} more</li>}
      <li>
        <Tip label="Unpin all, and ask about the whole pipeline">
          <Button className={styles.pin} aria-label="@flow" onPress={() => selectMany([])}>
            <AtSign />
            flow
          </Button>
        </Tip>
      </li>
    </ul>
  );
}
