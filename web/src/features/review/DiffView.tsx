import type { Diff, Graph } from "@/api/schema";
import { capitalised } from "@/core/format";
import { CodeDiff } from "./CodeDiff";
import styles from "./Diff.module.css";
import { namer, StepChange } from "./StepChange";

interface Props {
  diff: Diff;
  /** The later side's, by which rewired inputs are named. */
  graph?: Graph;
}

/** A whole diff, to read. It calls no server. */
export function DiffView({ diff, graph }: Props) {
  return (
    <div className={styles.diff}>
      <p>{capitalised(diff.summary)}</p>
      <StepChanges diff={diff} graph={graph} />
      <CodeDiff lines={diff.lines} />
    </div>
  );
}

export function StepChanges({ diff, graph }: Props) {
  const stepName = namer(diff, graph);
  const changes = [...diff.bindings, ...diff.steps];
  if (changes.length === 0) return null;
  return (
    <ul className={styles.steps} aria-label="Changed steps">
      {changes.map((change) => (
        <StepChange key={change.id} change={change} stepName={stepName} />
      ))}
    </ul>
  );
}
