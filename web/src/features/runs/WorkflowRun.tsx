import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import type { Run } from "@/api/schema";
import { phone, useMediaQuery } from "@/core/useMediaQuery";
import { Split } from "@/ui/Split";
import { WorkflowOutput } from "../workflows/WorkflowOutput";
import { stepAtQuery, useStepRecords } from "./queries";
import { RunGraph } from "./RunGraph";
import styles from "./Runs.module.css";
import { Timeline } from "./Timeline";

/** A workflow's graph and timeline, over the output of what is chosen in either. */
export default function WorkflowRun({ run }: { run: Run }) {
  // The graph chooses a step and follows its latest record; the timeline chooses one record.
  const [chosen, choose] = useState<{ id?: string; key?: string }>({});
  const latest = useStepRecords(run)?.[chosen.id ?? ""];
  const { data: record } = useQuery(stepAtQuery(run.id, chosen.key));
  const step = latest ?? record;
  const graph = (
    <div className={styles.pane}>
      <RunGraph
        run={run}
        selected={chosen.id ?? step?.id}
        select={(id) => id !== step?.id && choose({ id })}
      />
    </div>
  );
  const timeline = (
    <Timeline run={run} selected={chosen.key ?? step?.key} select={(key) => choose({ key })} />
  );
  // A phone has room for one, and the timeline says more.
  const steps = useMediaQuery(phone) ? (
    timeline
  ) : (
    <Split
      name="graph and timeline"
      orientation="horizontal"
      first={{ id: "graph", size: "42%", minSize: 200, content: graph }}
      second={{ id: "timeline", minSize: 360, content: timeline }}
    />
  );
  const output = (
    <WorkflowOutput run={run} record={step && { run: run.id, step }} select={(id) => choose({ id })} />
  );
  return (
    <Split
      name="timeline and output"
      orientation="vertical"
      first={{ id: "progress", minSize: 160, content: steps }}
      second={{ id: "outcome", size: "38%", minSize: 120, content: output }}
    />
  );
}
