import { GitCompareArrows, TriangleAlert } from "lucide-react";
import type { Turn } from "@/api/schema";
import { useAction } from "@/core/actions/registry";
import { Segmented } from "@/ui/Segmented";
import { useDecision } from "../review/actions";
import { Decision } from "../review/Decision";
import { advance } from "../review/progress";
import { useReview } from "../review/proposal";
import styles from "../review/Review.module.css";
import { sentence } from "../review/words";
import { useEditor } from "./context";

export default function PendingBar({ turn }: { turn: Turn }) {
  const { draft } = useEditor().open;
  const { review, error, setAside } = useReview(draft);
  const { accept, blocked } = useDecision(draft, turn);
  const drifted = review?.state === "drifted";
  useAction("pipeline.accept", accept, review !== undefined && !blocked);

  const summary = drifted
    ? `Your later edit ${review.summary}`
    : (blocked ?? sentence(review?.version.review?.diff.summary ?? ""));
  const detail = error?.message ?? summary;
  return (
    <section className={styles.bar} data-tone={drifted ? "warning" : "accent"} aria-label="Proposed change">
      {drifted ? <TriangleAlert /> : <GitCompareArrows />}
      <strong>{drifted ? "The proposal is out of date" : "Proposed change"}</strong>
      <span className="truncate spacer" title={detail} role="status">
        {detail}
      </span>
      {!drifted && (
        <Segmented
          label="Version"
          options={{ current: "Current", proposed: "Proposed" }}
          value={setAside ? "current" : "proposed"}
          onChange={(version) => advance(turn, { setAside: version === "current" })}
        />
      )}
      <Decision draft={draft} turn={turn} />
    </section>
  );
}
