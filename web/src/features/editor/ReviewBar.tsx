import { GitCompareArrows } from "lucide-react";
import { useStore } from "zustand";
import type { Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { codeOf } from "@/core/draft/files";
import { usePreferences } from "@/core/preferences";
import { Segmented } from "@/ui/Segmented";
import { Decision } from "../chat/Decision";
import styles from "./Editor.module.css";

interface Props {
  draft: Draft;
  turn: Turn;
  /** Why the proposal cannot be drawn. */
  error: Error | null;
  reviewing: boolean;
  onReview: (reviewing: boolean) => void;
}

export function ReviewBar({ draft, turn, error, reviewing, onReview }: Props) {
  const chatOpen = usePreferences((preferences) => preferences.chatOpen);
  const drifted = useStore(
    draft.store,
    ({ files }) => codeOf(files) !== codeOf(turn.change?.items[0]?.before ?? {}),
  );
  const detail =
    error?.message ??
    (drifted ? "Adding it merges it with your later edits" : "Nothing changes until you add it");
  return (
    <section className={styles.review} data-tone="accent" aria-label="Proposed change">
      <GitCompareArrows />
      <strong>Proposed change</strong>
      <span className="muted truncate spacer">{detail}</span>
      <Segmented
        label="Version"
        options={{ current: "Current", proposed: "Proposed" }}
        value={reviewing ? "proposed" : "current"}
        onChange={(version) => onReview(version === "proposed")}
      />
      {!chatOpen && <Decision draft={draft} turn={turn} />}
    </section>
  );
}
