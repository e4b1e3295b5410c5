import { Check } from "lucide-react";
import type { Turn } from "@/api/schema";
import { useAction } from "@/core/actions/registry";
import type { Draft } from "@/core/draft/draft";
import { Button } from "@/ui/Button";
import { RejectButton } from "../review/Decision";
import { ProposedBar } from "../review/ProposedBar";
import { useVerdict } from "../review/verdict";
import { proposedFiles, showReview } from "../scriptai/editing";

interface Props {
  draft: Draft;
  turn: Turn;
}

/** Stands above the editor while a change is pending. Its switch chooses what the preview shows. */
export function ProposalBar({ draft, turn }: Props) {
  useAction("copilot.review", showReview);
  return (
    <ProposedBar turn={turn} outdated={false} detail={Object.keys(proposedFiles(turn)).join(", ")}>
      <Decision {...{ draft, turn }} />
    </ProposedBar>
  );
}

export function Decision({ draft, turn }: Props) {
  const { accept, reject, accepting, rejecting } = useVerdict(draft, turn);
  return (
    <>
      <Button variant="primary" icon={Check} isPending={accepting} onPress={accept}>
        {turn.partly_applied ? "Accept the rest" : "Accept"}
      </Button>
      <RejectButton onReject={reject} isPending={rejecting} />
    </>
  );
}
