import { type ReactNode, useMemo, useState } from "react";
import type { Node, Run } from "@/api/schema";
import type { Files } from "@/core/draft/files";
import { Segmented } from "@/ui/Segmented";
import { titleOf } from "../canvas/looks";
import { LastRun } from "./LastRun";
import { NothingToPreview, Preview } from "./Preview";
import styles from "./Results.module.css";
import { RunSummary } from "./RunSummary";
import type { Inputs } from "./runs";

export type ResultsTab = "preview" | "run";

interface Props {
  pipeline: { id: string; path: string };
  tab: ResultsTab;
  onTab: (tab: ResultsTab) => void;
  /** The step to preview, with the version of the pipeline that holds it. */
  step?: { files: Files; node: Node; port: number; caption: string };
  inputs: Inputs;
  run?: Run | null;
  runOutdated: boolean;
  remedies: ReactNode;
}

export function Results({ pipeline, tab, onTab, step, inputs, run, runOutdated, remedies }: Props) {
  const [picked, setPicked] = useState<{ node: string; port: number }>();
  const { files, node } = step ?? {};
  const port = picked && picked.node === node?.id ? picked.port : (step?.port ?? 0);
  const frame = useMemo(() => files && node && { files, node, port }, [files, node, port]);
  return (
    <section className={styles.results} aria-label="Rows">
      <div className={styles.header}>
        <Segmented
          label="Rows to show"
          options={{ preview: "Preview", run: "Last run" }}
          value={tab}
          onChange={onTab}
        />
        {tab === "run" && run && <RunSummary run={run} name={pipeline.path} outdated={runOutdated} />}
        {tab === "preview" && step && (
          <span className="truncate spacer">
            <strong>{titleOf(step.node)}</strong> <span className="muted">{step.caption}</span>
          </span>
        )}
        {tab === "preview" && node && node.outputs.length > 1 && (
          <Segmented
            label="Output"
            options={Object.fromEntries(
              node.outputs.map(({ name }, index) => [index, name || `Output ${index + 1}`]),
            )}
            value={String(port)}
            onChange={(index) => setPicked({ node: node.id, port: Number(index) })}
          />
        )}
      </div>
      {tab === "run" && <LastRun run={run} remedies={remedies} />}
      {tab === "preview" &&
        (frame ? (
          <Preview
            key={`${step?.caption} ${frame.node.id} ${port}`}
            pipeline={pipeline.id}
            frame={frame}
            inputs={inputs}
          />
        ) : (
          <NothingToPreview />
        ))}
    </section>
  );
}
