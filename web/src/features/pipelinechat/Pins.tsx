import { AtSign, Pin } from "lucide-react";
import { Button } from "react-aria-components";
import { useStore } from "zustand";
import type { Node, Turn } from "@/api/schema";
import { formatCount } from "@/core/format";
import { Tip } from "@/ui/Button";
import { titleOf } from "../canvas/looks";
import chat from "../chat/Chat.module.css";
import { Pill } from "../chat/Chips";
import styles from "../chat/Composer.module.css";
import { useEditor } from "../editor/context";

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
        <Pill
          key={step.id}
          icon={Pin}
          label={titleOf(step)}
          verb="Unpin"
          onRemove={() => selectMany(selection.filter((id) => id !== step.id))}
        />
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

/** The steps that were pinned to a turn, by the names that they have now. */
export function About({ turn: { steps } }: { turn: Turn }) {
  const { version } = useEditor();
  if (!steps) return null;
  const nodes = version?.graph.nodes.filter(({ id }) => steps.includes(id)) ?? [];
  return (
    <p className={chat.about}>
      <Pin />
      <span className="truncate">
        {nodes.map(titleOf).join(", ") || formatCount(steps.length, "removed step")}
      </span>
    </p>
  );
}
