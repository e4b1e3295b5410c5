import { Play, RotateCw, Settings2 } from "lucide-react";
import type { Turn } from "@/api/schema";
import { Button } from "@/ui/Button";
import { CodeBlock } from "@/ui/CodeBlock";
import { Notice } from "@/ui/Status";
import { showModelSettings } from "../settings/queries";
import { Revert } from "./Change";
import styles from "./Chat.module.css";
import { useAskAgain, useResume } from "./control";
import { useStopTurn } from "./queries";
import { Reason } from "./Reason";
import { type TurnProps, useSubject } from "./subject";

/** A turn that did not get to its end, with what it had applied by then. */
export function Mishap({ turn, isLast }: TurnProps) {
  const { draft } = useSubject();
  const retry = useAskAgain(draft, turn);
  const { state, code, line, revertible, summary } = turn;
  const failed = state === "failed";
  const mayRetry = isLast && !turn.job && (failed || state === "stopped");
  return (
    <>
      <Reason turn={turn} />
      {code && state !== "stopped" && (
        <>
          <h3 className={styles.label}>The model’s code{line ? `, at line ${line}` : null}</h3>
          <CodeBlock label="The model’s code" text={code} faultyLine={line} />
        </>
      )}
      {revertible && <p className="muted">Its edits so far are in the draft{summary && `: ${summary}`}.</p>}
      {(mayRetry || revertible) && (
        <div className={styles.actions}>
          {mayRetry && (
            <Button icon={RotateCw} isPending={retry.isPending} onPress={() => retry.mutate({})}>
              Try again
            </Button>
          )}
          <Revert turn={turn} />
          {mayRetry && failed && (
            <Button variant="quiet" icon={Settings2} onPress={showModelSettings}>
              Model settings
            </Button>
          )}
        </div>
      )}
    </>
  );
}

/** A turn that a restart of the server cut short. One that had a question goes on with the answer. */
export function Interrupted({ turn }: { turn: Turn }) {
  const resume = useResume(useSubject().draft);
  const stop = useStopTurn();
  if (turn.calls?.at(-1)?.question) return null;
  const actions = (
    <>
      <Button variant="primary" icon={Play} isPending={resume.isPending} onPress={() => resume.mutate(turn)}>
        Resume
      </Button>
      <Button onPress={() => stop.mutate(turn)}>Leave it</Button>
    </>
  );
  return (
    <Notice tone="warning" actions={actions}>
      {turn.message}
    </Notice>
  );
}
