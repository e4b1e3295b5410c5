import { Play } from "lucide-react";
import type { Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { Button, Tip } from "@/ui/Button";
import { useResume, useTakeBack } from "./control";

export const whyPaused = "You edited the pipeline, so the agent is waiting.";

/** The two ways on from a pause. */
export function PausedActions({ draft, turn }: { draft?: Draft; turn: Turn }) {
  const resume = useResume(draft);
  const discard = useTakeBack(draft);
  return (
    <>
      <Tip label="Goes on from the pipeline as you have left it">
        <Button
          variant="primary"
          icon={Play}
          isPending={resume.isPending}
          onPress={() => resume.mutate(turn)}
        >
          Resume
        </Button>
      </Tip>
      <Tip label="Takes back the agent’s edits, and keeps yours">
        <Button isPending={discard.isPending} onPress={() => discard.mutate(turn)}>
          Discard
        </Button>
      </Tip>
    </>
  );
}
