import { useQuery } from "@tanstack/react-query";
import { CircleAlert } from "lucide-react";
import { lazy, type ReactNode, useEffect, useState } from "react";
import { useStore } from "zustand";
import type { OpenPipeline } from "@/core/draft/open";
import { usePreferences } from "@/core/preferences";
import { pipelineHref, useRoutedStep } from "@/core/route";
import { Button } from "@/ui/Button";
import { Split } from "@/ui/Split";
import { Empty, Loading } from "@/ui/Status";
import { Assists } from "../assists/Assists";
import { FixRun } from "../assists/FixRun";
import { StepAssists } from "../assists/StepAssists";
import { Chat } from "../chat/Chat";
import type { PipelineName } from "../pipelines/queries";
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

export function Editor({ pipeline }: { pipeline: PipelineName }) {
  const opened = useQuery(openPipelineQuery(pipeline.id));
  const chatOpen = usePreferences((preferences) => preferences.chatOpen);
  // The chat takes the focus when the user opens it, not when the page does.
  const [chatWasClosed, setChatWasClosed] = useState(false);
  if (!chatOpen && !chatWasClosed) setChatWasClosed(true);

  if (!opened.data) {
    const retry = <Button onPress={() => opened.refetch()}>Try again</Button>;
    return (
      <main className={styles.editor}>
        {opened.error ? (
          <Empty icon={CircleAlert} tone="danger" title="The pipeline could not be opened" actions={retry}>
            {opened.error.message}
          </Empty>
        ) : (
          <Loading>Opening…</Loading>
        )}
      </main>
    );
  }
  const chat = chatOpen && <Chat open={opened.data} autoFocus={chatWasClosed} />;
  return <Workbench pipeline={pipeline} open={opened.data} chat={chat} />;
}

function Workbench({
  pipeline,
  open,
  chat,
}: {
  pipeline: PipelineName;
  open: OpenPipeline;
  chat: ReactNode;
}) {
  const { draft } = open;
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
        pipeline={pipeline}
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
      {chat}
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
