import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useEffect } from "react";
import { useStore } from "zustand";
import { onEvent } from "@/api/events";
import type { OpenPipeline } from "@/core/draft/open";
import { pipelineHref, useRoutedStep } from "@/core/route";
import { Split } from "@/ui/Split";
import { Assists } from "../assists/Assists";
import { FixRun } from "../assists/FixRun";
import { StepAssists } from "../assists/StepAssists";
import { forgetPlacement } from "../canvas/placement";
import { Unopened } from "../items/Unopened";
import { PipelineChat } from "../pipelinechat/PipelineChat";
import { Results } from "../results/Results";
import { lastRunQuery, useStartRun } from "../results/runs";
import { useProposedVersion } from "../review/proposal";
import { StepWarnings } from "../review/StepWarnings";
import { CanvasView } from "./CanvasView";
import { EditorContext, useEditorValue } from "./context";
import styles from "./Editor.module.css";
import { stepToPreview, useFocus } from "./focus";
import { Notices } from "./Notices";
import { Parameters, useInputs } from "./Parameters";
import { openPipelineQuery } from "./queries";
import { ReviewBar } from "./ReviewBar";
import { Steps } from "./Steps";
import { Toolbar } from "./Toolbar";
import { useDraftVersion } from "./version";

const Inspector = lazy(() => import("../forms/Inspector"));
const ReviewPanel = lazy(() => import("../review/ReviewPanel"));
const Viewer = lazy(() => import("./Viewer"));

onEvent("item_deleted", ({ id }) => forgetPlacement(id));

export function Editor({ id }: { id: string }) {
  const opened = useQuery(openPipelineQuery(id));
  if (!opened.data) return <Unopened query={opened} />;
  if (opened.data.draft.state.item.read_only) {
    return (
      <Suspense>
        <Viewer open={opened.data} />
      </Suspense>
    );
  }
  return <Workbench open={opened.data} />;
}

function Workbench({ open }: { open: OpenPipeline }) {
  const { draft } = open;
  const path = useStore(draft.store, ({ item }) => item.path);
  const pipeline = { id: draft.id, path };
  const proposed = useProposedVersion(draft);
  const current = useDraftVersion(open);
  const reviewing = proposed !== undefined;
  const shown = proposed ?? current;

  const { data: run } = useQuery(lastRunQuery(pipeline.id));
  const runOutdated = useStore(draft.store, ({ item }) => (run ? run.version < item.code_version : false));
  const parameters = useInputs(shown?.params, run);
  const start = useStartRun(draft);
  const editor = useEditorValue(open, shown, parameters.inputs);
  useStepLink(pipeline.id, editor.select);
  const focus = useFocus(
    `${reviewing} ${run?.id} ${runOutdated} ${editor.selected}`,
    run && !runOutdated && !reviewing && !editor.selected ? "run" : "preview",
    start.data?.id === run?.id ? run?.id : undefined,
  );

  const failure = reviewing || runOutdated ? undefined : run?.problem;
  const steps = (
    <Steps
      canvas={<CanvasView failure={failure} />}
      panel={editor.reviewing ? <ReviewPanel /> : editor.selected && <Inspector actions={<StepAssists />} />}
      failure={failure}
      warnings={<StepWarnings />}
    />
  );
  const results = (
    <Results
      pipeline={pipeline}
      tab={focus.tab}
      onTab={focus.showTab}
      step={editor.version && stepToPreview(editor.version, editor.selected)}
      inputs={parameters.inputs}
      run={run}
      runOutdated={runOutdated}
      remedies={run && !runOutdated && <FixRun run={run} />}
    />
  );
  const workbench = (
    <main className={styles.editor}>
      <Toolbar
        draft={draft}
        run={run}
        reviewing={reviewing}
        canRun={!start.isPending && current?.graph.nodes.length !== 0}
        onRun={() => start.mutate(parameters.inputs)}
      />
      <Notices open={open} />
      <Assists run={run} failed={failure !== undefined} />
      <ReviewBar />
      <Parameters {...parameters} />
      <Split
        name="steps and rows"
        orientation="vertical"
        first={{ id: "steps", minSize: 160, content: steps }}
        second={{ id: "rows", size: "34%", minSize: 120, content: results }}
      />
    </main>
  );
  return (
    <EditorContext value={editor}>
      {workbench}
      <PipelineChat />
    </EditorContext>
  );
}

/** Selects the step that a link names, then drops it from the address so that the link works again. */
function useStepLink(pipeline: string, select: (id: string) => void) {
  const step = useRoutedStep();
  useEffect(() => {
    if (!step) return;
    select(step);
    location.replace(pipelineHref(pipeline));
  }, [pipeline, step, select]);
}
