import { usePrefetchQuery, useQuery } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { lazy, type ReactNode, Suspense, useMemo, useState } from "react";
import { useShared } from "@/core/useShared";
import { Loading } from "@/ui/Status";
import { useEditor } from "../editor/context";
import type { Version } from "../editor/version";
import { BlankCanvas } from "./BlankCanvas";
import styles from "./Canvas.module.css";
import { Controls, Outdated } from "./Controls";
import { Flow } from "./Flow";
import { DisconnectContext } from "./LinkEdge";
import { iconOf } from "./looks";
import { StepFinder } from "./StepFinder";
import { paletteQuery, StepPalette } from "./StepPalette";
import { draw, type Findings } from "./steps";
import { type Task, TasksContext } from "./task";
import { useLayout } from "./useLayout";
import { useSelecting } from "./useSelecting";
import { useStepActions } from "./useStepActions";
import { type Source, useStepEdits } from "./useStepEdits";
import { WiringPicker } from "./WiringPicker";

interface Props {
  findings?: Findings;
  sources?: Source[];
  /** What to show while there are no steps. */
  blank?: ReactNode;
}

const ContextMenu = lazy(() => import("./ContextMenu"));
const Ghosts = lazy(() => import("../suggest/Ghosts"));

const noFindings: Findings = {};
const noSources: Source[] = [];

/** The steps of the version on show, to look at and to edit. It needs no server. */
export function Canvas(props: Props) {
  const { version } = useEditor();
  usePrefetchQuery(paletteQuery);
  if (!version) return <Loading>Checking…</Loading>;
  return (
    <ReactFlowProvider>
      <Board {...props} version={version} />
    </ReactFlowProvider>
  );
}

function Board({
  version,
  findings = noFindings,
  sources = noSources,
  blank = <BlankCanvas />,
}: Props & { version: Version }) {
  const { editable, select } = useEditor();
  const { data: palette } = useQuery(paletteQuery);
  const wanted = useShared(
    useMemo(() => draw(version, findings, palette?.steps ?? []), [version, findings, palette]),
  );
  const { drawing, layout } = useLayout(wanted);
  const { steps } = drawing;
  const edits = useStepEdits(drawing, layout);
  // It never changes, or every link would be drawn again.
  const [disconnect] = useState(() => edits.disconnect);
  const selecting = useSelecting(drawing.links);
  const [task, begin] = useState<Task>();
  // Ghosts are loaded once the user comes to the canvas: after the first load, and before they are wanted.
  const [visited, setVisited] = useState(false);
  const visit = () => setVisited(true);
  const end = () => begin(undefined);
  useStepActions({ drawing, layout, edits, link: selecting.link, begin });

  return (
    <TasksContext value={begin}>
      <div className={styles.frame} onPointerOverCapture={visit} onFocusCapture={visit}>
        <DisconnectContext value={disconnect}>
          <Flow {...{ drawing, layout, edits, selecting, sources, task }} />
        </DisconnectContext>
        {wanted.steps.length === 0 ? (
          <div className={styles.blank}>{blank}</div>
        ) : (
          <Controls editable={editable} tidies />
        )}
        {!version.parses && <Outdated />}
      </div>
      <Suspense>{visited && editable && <Ghosts take={edits.take} />}</Suspense>
      {task?.kind === "add" && <StepPalette site={task.site} {...{ steps, sources, edits }} onClose={end} />}
      {(task?.kind === "connect" || task?.kind === "disconnect") && (
        <WiringPicker kind={task.kind} node={task.node} {...{ steps, edits }} onClose={end} />
      )}
      {task?.kind === "find" && <StepFinder {...{ steps, iconOf, select }} onClose={end} />}
      <Suspense>
        {task?.kind === "menu" && (
          <ContextMenu
            of={selecting.link ? "link" : selecting.steps.length > 0 ? "steps" : "canvas"}
            at={task.at}
            onClose={end}
          />
        )}
      </Suspense>
    </TasksContext>
  );
}
