import { Check } from "lucide-react";
import type { Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { Button } from "@/ui/Button";
import { useAccept, useEndTurn } from "./queries";

/** The two answers to a proposed change. */
export function Decision({ draft, turn }: { draft: Draft; turn: Turn }) {
  const accept = useAccept(draft);
  const dismiss = useEndTurn("dismiss");
  return (
    <>
      <Button variant="primary" icon={Check} isPending={accept.isPending} onPress={() => accept.mutate(turn)}>
        Add to canvas
      </Button>
      <Button variant="quiet" isPending={dismiss.isPending} onPress={() => dismiss.mutate(turn)}>
        Dismiss
      </Button>
    </>
  );
}
