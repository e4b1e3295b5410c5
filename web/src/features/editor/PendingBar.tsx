import type { Turn } from "@/api/schema";
import { useAction } from "@/core/actions/registry";
import { capitalised } from "@/core/format";
import { useDecision } from "../review/actions";
import { Decision } from "../review/Decision";
import { ProposedBar } from "../review/ProposedBar";
import { useReview } from "../review/proposal";
import { useEditor } from "./context";

export default function PendingBar({ turn }: { turn: Turn }) {
  const { draft } = useEditor().open;
  const { review, error } = useReview(draft);
  const { accept, blocked } = useDecision(draft, turn);
  const drifted = review?.state === "drifted";
  useAction("pipeline.accept", accept, review !== undefined && !blocked);

  const summary = drifted
    ? `Your later edit ${review.summary}`
    : (blocked ?? capitalised(review?.version.review?.diff.summary ?? ""));
  return (
    <ProposedBar turn={turn} outdated={drifted} detail={error?.message ?? summary}>
      <Decision draft={draft} turn={turn} />
    </ProposedBar>
  );
}
