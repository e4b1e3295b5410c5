import { GitCompareArrows, X } from "lucide-react";
import type { Turn } from "@/api/schema";
import { shortcutLabel } from "@/core/actions/keys";
import type { Draft } from "@/core/draft/draft";
import { Button, Tip } from "@/ui/Button";
import { useTakeBack } from "../chat/control";
import { showReview } from "./editing";

/** The chat's buttons for a change to code, which is applied in the editor. */
export function CodeDecision({ draft, turn }: { draft: Draft; turn: Turn }) {
  const discard = useTakeBack(draft);
  return (
    <>
      <Tip label="Apply or discard each part, in the editor" shortcut={shortcutLabel("copilot.review")}>
        <Button variant="primary" icon={GitCompareArrows} onPress={showReview}>
          Review changes
        </Button>
      </Tip>
      <Button icon={X} isPending={discard.isPending} onPress={() => discard.mutate(turn)}>
        {turn.partly_applied ? "Discard the rest" : "Discard"}
      </Button>
    </>
  );
}
