import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { useStore } from "zustand";
import type { Run } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { Split } from "@/ui/Split";
import layout from "../editor/Editor.module.css";
import { ItemBar } from "../items/ItemBar";
import { WorkflowOutput } from "../workflows/WorkflowOutput";
import { ScriptOutput } from "./Output";
import { inputsQuery, useStepRecords } from "./queries";
import { RunGraph } from "./RunGraph";
import styles from "./Runs.module.css";
import { NotRun, TestButton, TestForm } from "./TestControls";
import { useTest } from "./useTest";

/** A deployed script or workflow, for someone who may run it and not edit it. */
export default function RunForm({ draft }: { draft: Draft }) {
  const { kind, release, summary } = useStore(draft.store, ({ item }) => item);
  const test = useTest(draft);
  const { data, error } = useQuery(inputsQuery({ id: draft.id, release }));
  const hint = error?.message ?? (data ? "It takes no inputs." : "Loading…");
  const { run } = test;
  const output = run && (kind === "workflow" ? <Progress run={run} /> : <ScriptOutput run={run} />);
  return (
    <main className={layout.editor}>
      <ItemBar draft={draft}>
        <TestButton test={test} word="Run" enabled={data !== undefined} />
      </ItemBar>
      <Split
        name="inputs and run"
        orientation="horizontal"
        first={{
          id: "inputs",
          size: 360,
          minSize: 240,
          content: <TestForm test={test} schema={data?.schema} hint={hint} />,
        }}
        second={{
          id: "run",
          minSize: 280,
          content: output ?? <NotRun word="Run">{summary || "This runs the deployed version."}</NotRun>,
        }}
      />
    </main>
  );
}

function Progress({ run }: { run: Run }) {
  const [selected, select] = useState<string>();
  const step = useStepRecords(run)?.[selected ?? ""];
  const graph = (
    <div className={styles.pane}>
      <RunGraph {...{ run, selected, select }} />
    </div>
  );
  const output = <WorkflowOutput run={run} record={step && { run: run.id, step }} select={select} />;
  return (
    <Split
      name="steps and output"
      orientation="vertical"
      first={{ id: "steps", minSize: 160, content: graph }}
      second={{ id: "output", size: "36%", minSize: 120, content: output }}
    />
  );
}
