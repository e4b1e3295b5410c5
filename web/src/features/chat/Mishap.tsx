import { RotateCw, Settings2 } from "lucide-react";
import { Button } from "@/ui/Button";
import { CodeBlock } from "@/ui/CodeBlock";
import { showModelSettings } from "../settings/queries";
import { Revert } from "./Change";
import styles from "./Chat.module.css";
import { useAskAgain } from "./control";
import { Reason } from "./Reason";
import { type TurnProps, useSubject } from "./subject";

/** A turn that did not get to its end, with what it had applied by then. */
export function Mishap({ turn, isLast }: TurnProps) {
  const { draft } = useSubject();
  const retry = useAskAgain(draft, turn);
  const { state, code, line, revertible, summary } = turn;
  const failed = state === "failed";
  const mayRetry = isLast && (failed || state === "stopped");
  return (
    <>
      <Reason turn={turn} />
      {code && state !== "stopped" && (
        <>
          <h3 className={styles.label}>The model’s code{line ? `, at line ${line}` : null}</h3>
          <CodeBlock label="The model’s code" text={code} faultyLine={line} />
        </>
      )}
      {revertible && (
        <p className="muted">Its edits so far are in the pipeline{summary && `: ${summary}`}.</p>
      )}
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
