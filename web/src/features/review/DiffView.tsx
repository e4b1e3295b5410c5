import type { Diff, Graph } from "@/api/schema";
import { CodeDiff } from "./CodeDiff";
import styles from "./Diff.module.css";
import { namer, StepChange } from "./StepChange";
import { sentence } from "./words";

/** A whole diff, to read. It calls no server. The later side's graph lets it name rewired inputs. */
export function DiffView({ diff, graph }: { diff: Diff; graph?: Graph }) {
  const stepName = namer(diff, graph);
  const changes = [...diff.bindings, ...diff.steps];
  return (
    <div className={styles.diff}>
      <p>{sentence(diff.summary)}</p>
      {changes.length > 0 && (
        <ul className={styles.steps} aria-label="Changed steps">
          {changes.map((change) => (
            <StepChange key={change.id} change={change} stepName={stepName} />
          ))}
        </ul>
      )}
      <CodeDiff lines={diff.lines} />
    </div>
  );
}
