import { Check, Undo2, X } from "lucide-react";
import { Suspense } from "react";
import type { Turn } from "@/api/schema";
import { Button, Tip } from "@/ui/Button";
import { Disclosure } from "@/ui/Disclosure";
import { Badge } from "@/ui/Status";
import { Listing } from "../prose/Listing";
import styles from "./Chat.module.css";
import { useTakeBack } from "./control";
import { useSubject } from "./subject";

const endings = {
  accepted: { word: "Accepted", tone: "success", icon: Check },
  applied: { word: "Applied", tone: "success", icon: Check },
  dismissed: { word: "Dismissed", tone: "neutral", icon: X },
  reverted: { word: "Reverted", tone: "neutral", icon: Undo2 },
} as const;

/** What a turn changed or proposes to, and what can be done about it. */
export function Change({ turn }: { turn: Turn }) {
  const { draft, Decision } = useSubject();
  const isPipeline = draft?.state.item.kind === "pipeline";
  const ending = turn.state in endings && endings[turn.state as keyof typeof endings];
  return (
    <div className={styles.card} data-pending={turn.state === "pending"}>
      {turn.summary && <p className={styles.summary}>{turn.summary}</p>}
      {turn.assumptions && (
        <div>
          <h3 className={styles.label}>Assumptions</h3>
          <ul className={styles.assumptions}>
            {[...new Set(turn.assumptions)].map((assumption) => (
              <li key={assumption}>{assumption}</li>
            ))}
          </ul>
        </div>
      )}
      {turn.code && (
        <Disclosure title="Generated code" defaultExpanded={turn.mode === "regenerate"}>
          <Listing title={isPipeline ? "FlowFrame" : undefined} text={turn.code} />
        </Disclosure>
      )}
      <div className={styles.actions}>
        <Suspense>
          {turn.state === "pending" && draft && Decision && <Decision draft={draft} turn={turn} />}
        </Suspense>
        {ending && (
          <Badge tone={ending.tone} icon={ending.icon}>
            {isPipeline && turn.state === "accepted" ? "Added to canvas" : ending.word}
          </Badge>
        )}
        <span className="spacer" />
        <Revert turn={turn} />
      </div>
      {turn.note && <p className="muted">Your note: {turn.note}</p>}
    </div>
  );
}

export function Revert({ turn }: { turn: Turn }) {
  const revert = useTakeBack(useSubject().draft);
  if (!turn.revertible) return null;
  return (
    <Tip label="Takes back all that this turn applied, and keeps your own edits">
      <Button icon={Undo2} isPending={revert.isPending} onPress={() => revert.mutate(turn)}>
        Revert
      </Button>
    </Tip>
  );
}
