import { Check } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import type { Turn } from "@/api/schema";
import { useAction } from "@/core/actions/registry";
import type { Draft } from "@/core/draft/draft";
import { capitalised } from "@/core/format";
import { Button } from "@/ui/Button";
import { RejectButton } from "../review/Decision";
import { ProposedBar } from "../review/ProposedBar";
import { useVerdict } from "../review/verdict";
import { useProposal } from "./proposal";

const ConflictDialog = lazy(() => import("../review/ConflictDialog"));

interface Props {
  draft: Draft;
  turn: Turn;
}

/** Says that a change is pending, and takes the decision on it. */
export function ProposalBar({ draft, turn }: Props) {
  const { proposal, error } = useProposal(draft);
  const { accept } = useVerdict(draft, turn);
  const conflicts = proposal !== undefined && !proposal.merged;
  useAction("pipeline.accept", accept, proposal?.merged !== undefined);
  const summary = conflicts
    ? "It conflicts with an edit that you made since"
    : capitalised(proposal?.merged?.diff.summary ?? "");
  return (
    <ProposedBar turn={turn} outdated={conflicts} detail={error?.message ?? summary}>
      <Decision {...{ draft, turn }} />
    </ProposedBar>
  );
}

export function Decision({ draft, turn }: Props) {
  const { proposal } = useProposal(draft);
  const { accept, reject, accepting, rejecting } = useVerdict(draft, turn);
  const [comparing, setComparing] = useState(false);
  if (!proposal || proposal.merged) {
    return (
      <>
        <Button variant="primary" icon={Check} isPending={accepting} onPress={accept}>
          Accept
        </Button>
        <RejectButton onReject={reject} isPending={rejecting} />
      </>
    );
  }
  const { base, ours, theirs } = proposal.sides;
  return (
    <>
      <Button variant="primary" onPress={() => setComparing(true)}>
        Compare
      </Button>
      <Button onPress={() => reject()}>Discard</Button>
      {comparing && (
        <Suspense>
          <ConflictDialog
            base={base}
            facts={{}}
            ours={{ label: "Your edit", files: ours }}
            theirs={{ label: "The proposal", files: theirs }}
            advice="To accept the proposal, undo your edit of these settings or make it agree."
            onClose={() => setComparing(false)}
          >
            <Button onPress={() => reject()}>Discard the proposal</Button>
            <Button variant="primary" onPress={() => setComparing(false)}>
              Back to the workflow
            </Button>
          </ConflictDialog>
        </Suspense>
      )}
    </>
  );
}
