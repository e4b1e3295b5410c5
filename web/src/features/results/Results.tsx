import { CircleDashed, Table2 } from "lucide-react";
import { lazy, type ReactNode, Suspense, useMemo, useState } from "react";
import type { Node, Run } from "@/api/schema";
import { Segmented } from "@/ui/Segmented";
import { Empty, Loading } from "@/ui/Status";
import { titleOf } from "../canvas/looks";
import type { Frame } from "./question";
import styles from "./Results.module.css";
import type { Inputs } from "./runs";

const tabs = { preview: "Preview", profile: "Profile", chart: "Chart", run: "Runs" };
export type ResultsTab = keyof typeof tabs;

const views = {
  preview: lazy(() => import("./Preview")),
  profile: lazy(() => import("./Profiles")),
  chart: lazy(() => import("../charts/Charts")),
};
const Runs = lazy(() => import("./Runs"));

const reasons: Partial<Record<Node["status"], string>> = {
  error: "This step has an error.",
  incomplete: "This step is not finished: give it its inputs and settings.",
  blocked: "An earlier step has an error or is not finished.",
};

interface Props {
  pipeline: { id: string; path: string };
  tab: ResultsTab;
  onTab: (tab: ResultsTab) => void;
  /** The step to preview, with the version of the pipeline that holds it. */
  step?: Frame & { caption: string };
  inputs: Inputs;
  run?: Run | null;
  runOutdated: boolean;
  /** What can be done about the last run's failure. */
  remedies: ReactNode;
}

export function Results({ pipeline, tab, onTab, step, inputs, run, runOutdated, remedies }: Props) {
  const [picked, setPicked] = useState<{ node: string; port: number }>();
  const { files, node } = step ?? {};
  const stillThere = picked && picked.node === node?.id && picked.port < node.outputs.length;
  const port = stillThere ? picked.port : (step?.port ?? 0);
  const frame = useMemo(() => files && node && { files, node, port }, [files, node, port]);
  return (
    <section className={styles.results} aria-label="Rows">
      <div className={styles.header} data-tab={tab}>
        <Segmented label="Data to show" options={tabs} value={tab} onChange={onTab} />
        {tab !== "run" && step && (
          <span className="truncate spacer">
            <strong>{titleOf(step.node)}</strong> <span className="muted">{step.caption}</span>
          </span>
        )}
        {tab !== "run" && node && node.outputs.length > 1 && (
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
      <Suspense fallback={<Loading>Loading…</Loading>}>
        {tab === "run" ? (
          <Runs name={pipeline.path} last={run} outdated={runOutdated} {...{ inputs, remedies }} />
        ) : (
          <StepData key={`${step?.caption} ${node?.id} ${port}`} view={tab} frame={frame} />
        )}
      </Suspense>
    </section>
  );
}

function StepData({ view, frame }: { view: keyof typeof views; frame?: Frame }) {
  if (!frame) {
    return (
      <Empty icon={Table2} title="No rows yet">
        Once the pipeline has a step, its rows appear here.
      </Empty>
    );
  }
  const reason = reasons[frame.node.status];
  if (reason) {
    return (
      <Empty icon={CircleDashed} title="No rows to show">
        {reason}
      </Empty>
    );
  }
  const View = views[view];
  return <View frame={frame} />;
}
