import type { Run } from "@/api/schema";
import { Button } from "@/ui/Button";
import { RunResult, StepOutput } from "../runs/Output";
import styles from "../runs/Runs.module.css";
import { Approvals } from "./Approvals";
import type { Recorded } from "./useTests";

interface Props {
  run: Run;
  /** That of the selected step, if it has run. */
  record?: Recorded;
  select(id: string): void;
}

/** What a workflow's run has given: for the selected step, or else for all of it. */
export function WorkflowOutput({ run, record, select }: Props) {
  const failed = run.failed_step?.split("/").at(-1);
  if (run.status === "waiting" && (!record || record.step.status === "waiting")) {
    return (
      <Approvals run={run}>
        <RunResult run={run} />
      </Approvals>
    );
  }
  if (record) return <StepOutput {...record} />;
  return (
    <div className={styles.pane}>
      <RunResult run={run}>
        <h2>Run</h2>
        {failed && <Button onPress={() => select(failed)}>Show the step {failed}</Button>}
      </RunResult>
    </div>
  );
}
