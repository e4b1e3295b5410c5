import { replaceEqualDeep } from "@tanstack/react-query";
import { Background, type NodeChangeset, ReactFlow, SelectionMode, useReactFlow } from "@xyflow/react";
import "@xyflow/react/base.css";
import { type DragEvent, type MouseEvent, use, useEffect, useEffectEvent, useId, useRef } from "react";
import { useAction } from "@/core/actions/registry";
import { usePreferences } from "@/core/preferences";
import { useEditor } from "../editor/context";
import styles from "./Canvas.module.css";
import { fileDragType } from "./fileDrag";
import { grid, hangingFrom } from "./geometry";
import { hideGhosts } from "./ghosts";
import { LinkEdge, type LinkFlowEdge } from "./LinkEdge";
import { tidy } from "./layout";
import { Overview } from "./Overview";
import { type StepFlowNode, StepNode } from "./StepNode";
import type { Drawing } from "./steps";
import { type Task, TasksContext } from "./task";
import { leastZoom, useCamera } from "./useCamera";
import { useConnecting } from "./useConnecting";
import { elementId, useEdges, useNodes } from "./useElements";
import type { Layout } from "./useLayout";
import { useMoving } from "./useMoving";
import type { useSelecting } from "./useSelecting";
import type { Source, StepEdits } from "./useStepEdits";

interface Props {
  drawing: Drawing;
  layout: Layout;
  edits: StepEdits;
  selecting: ReturnType<typeof useSelecting>;
  sources: Source[];
  task?: Task;
}

/** With more steps than this, those out of view are left out of the page. */
const mostDrawnAtOnce = 40;

// The action table has the keys, so React Flow's own are off.
const settings = {
  nodeTypes: { step: StepNode },
  edgeTypes: { link: LinkEdge },
  minZoom: leastZoom,
  maxZoom: 1.5,
  panOnScroll: true,
  zoomOnDoubleClick: false,
  snapToGrid: true,
  snapGrid: [grid, grid] as [number, number],
  selectionMode: SelectionMode.Partial,
  multiSelectionKeyCode: ["Shift", "Meta", "Control"],
  selectNodesOnDrag: false,
  elevateEdgesOnSelect: false,
  connectOnClick: false,
  connectionDragThreshold: 4,
  nodeDragThreshold: 3,
  reconnectRadius: 8,
  nodesFocusable: false,
  edgesFocusable: false,
  disableKeyboardA11y: true,
  deleteKeyCode: null,
  panActivationKeyCode: null,
};

/** The drawing under the pointer's hand. The canvas itself holds the focus, and points at the selected step. */
export function Flow({ drawing, layout, edits, selecting, sources, task }: Props) {
  const { editable, selection, select, openForm } = useEditor();
  const begin = use(TasksContext);
  const flow = useReactFlow();
  const canvas = useRef<HTMLDivElement>(null);
  const helpId = useId();
  const minimapOpen = usePreferences((preferences) => preferences.minimapOpen);
  const current = selection.at(-1);
  const hasSteps = drawing.steps.length > 0;

  const { positions, hold, release } = useMoving(layout.positions, edits.move);
  const camera = useCamera(layout.positions, current ?? drawing.steps.find(({ change }) => change)?.id);
  const nodes = useNodes(drawing.steps, positions, selecting.steps, task);
  const edges = useEdges(drawing, positions, selecting.link?.id, editable);
  const connecting = useConnecting(drawing.steps, positions, edits);

  function tidyUp() {
    const tidied = tidy(layout.shape);
    camera.open(tidied);
    if (replaceEqualDeep(layout.positions, tidied) !== layout.positions) edits.move(tidied);
  }
  useAction("canvas.focus", () => canvas.current?.focus());
  useAction("canvas.tidy", tidyUp, editable && hasSteps);
  useAction("canvas.minimap", () => usePreferences.setState({ minimapOpen: !minimapOpen }));

  // Browsers do not agree on which element hears of a paste outside a field, but the window always does.
  const paste = useEffectEvent(({ clipboardData }: ClipboardEvent) => {
    const code = clipboardData?.getData("text/plain");
    if (code && editable && document.activeElement === canvas.current) edits.paste(code);
  });
  useEffect(() => {
    addEventListener("paste", paste);
    return () => removeEventListener("paste", paste);
  }, []);

  function onNodesChange(changes: NodeChangeset<StepFlowNode>) {
    selecting.apply(changes);
    const moves = changes.getByType("position");
    if (moves.length === 0) return;
    camera.stopFollowing();
    hold(Object.fromEntries(moves.flatMap(({ id, position }) => (position ? [[id, position]] : []))));
    if (!moves.some(({ dragging }) => dragging)) release();
  }

  function openMenu(event: MouseEvent | globalThis.MouseEvent, target: { step?: string; link?: string }) {
    if ((event.target as Element).matches("input")) return;
    event.preventDefault();
    if (!target.step) selecting.selectLink(target.link);
    else if (!selection.includes(target.step)) select(target.step);
    begin({ kind: "menu", at: { x: event.clientX, y: event.clientY } });
  }

  function onDrop({ dataTransfer, clientX: x, clientY: y }: DragEvent) {
    const source = sources.find(({ name }) => name === dataTransfer.getData(fileDragType));
    if (source) edits.read(source, { position: hangingFrom(flow.screenToFlowPosition({ x, y })) });
  }

  return (
    <ReactFlow<StepFlowNode, LinkFlowEdge>
      {...settings}
      {...connecting}
      ref={canvas}
      data-canvas
      tabIndex={0}
      className={styles.canvas}
      aria-label="Canvas"
      aria-describedby={helpId}
      aria-activedescendant={current && elementId(current)}
      nodes={nodes}
      edges={edges}
      onlyRenderVisibleElements={nodes.length > mostDrawnAtOnce}
      nodesDraggable={editable}
      nodesConnectable={editable}
      edgesReconnectable={editable}
      onNodesChange={onNodesChange}
      onNodeDoubleClick={(_, { id }) => openForm(id)}
      onEdgeClick={(_, { id }) => selecting.selectLink(id)}
      onPaneClick={() => selecting.selectLink(undefined)}
      onSelectionStart={selecting.startBox}
      onSelectionEnd={selecting.endBox}
      onNodeContextMenu={(event, { id }) => openMenu(event, { step: id })}
      onEdgeContextMenu={(event, { id }) => openMenu(event, { link: id })}
      onPaneContextMenu={(event) => openMenu(event, {})}
      onMove={(event) => {
        if (!event) return;
        camera.stopFollowing();
        hideGhosts();
      }}
      onDragOver={(event) =>
        editable && event.dataTransfer.types.includes(fileDragType) && event.preventDefault()
      }
      onDrop={onDrop}
    >
      <Background gap={2 * grid} />
      {minimapOpen && hasSteps && <Overview positions={positions} />}
      <p id={helpId} hidden>
        The arrow keys go from step to step. Enter opens a step's settings, A adds a step, and ? lists all
        keys.
      </p>
    </ReactFlow>
  );
}
