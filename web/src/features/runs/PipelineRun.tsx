import type { Run } from "@/api/schema";
import { RunReport } from "../results/RunReport";
import { Outcome, Running } from "../results/Runs";
import { RunResult } from "./Output";

/** A pipeline's rows or, with `report`, what became of each step. */
export default function PipelineRun({ run, report }: { run: Run; report?: boolean }) {
  if (report) return <RunReport run={run} />;
  if (run.status === "running") return <Running run={run} />;
  return run.status === "succeeded" || run.status === "failed" ? (
    <Outcome run={run} />
  ) : (
    <RunResult run={run} />
  );
}
