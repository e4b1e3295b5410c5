import { replaceEqualDeep } from "@tanstack/react-query";
import { type NodeChangeset, SelectionMode, useReactFlow } from "@xyflow/react";
import { type DragEvent, type MouseEvent, use } from "react";
import { useAction } from "@/core/actions/registry";
import { useEditor } from "../editor/context";
import { fileDragType } from "./fileDrag";
import { grid, hangingFrom } from "./geometry";
import { hideGhosts } from "./ghosts";
import { LinkEdge, type LinkFlowEdge } from "./LinkEdge";
import { type StepFlowNode, StepNode } from "./StepNode";
import { Surface } from "./Surface";
import type { Drawing } from "./steps";
import { type Task, TasksContext } from "./task";
import { useCamera } from "./useCamera";
import { useConnecting } from "./useConnecting";
import { useEdges, useNodes } from "./useElements";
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

const settings = {
  nodeTypes: { step: StepNode },
  edgeTypes: { link: LinkEdge },
  snapToGrid: true,
  snapGrid: [grid, grid] as [number, number],
  selectionMode: SelectionMode.Partial,
  multiSelectionKeyCode: ["Shift", "Meta", "Control"],
  elevateEdgesOnSelect: false,
  connectOnClick: false,
  connectionDragThreshold: 4,
  reconnectRadius: 8,
};

/** The drawing under the pointer's hand. */
export function Flow({ drawing, layout, edits, selecting, sources, task }: Props) {
  const { editable, selection, select, openForm } = useEditor();
  const begin = use(TasksContext);
  const flow = useReactFlow();
  const current = selection.at(-1);
  const hasSteps = drawing.steps.length > 0;

  const { positions, hold, release } = useMoving(layout.positions, edits.move);
  const camera = useCamera(layout.positions, current ?? drawing.steps.find(({ change }) => change)?.id);
  const nodes = useNodes(drawing.steps, positions, selecting.steps, task);
  const edges = useEdges(drawing, positions, selecting.link?.id, editable);
  const connecting = useConnecting(drawing.steps, positions, edits);

  async function tidyUp() {
    const { tidy } = await import("./tidy");
    const tidied = tidy(layout.shape);
    camera.open(tidied);
    if (replaceEqualDeep(layout.positions, tidied) !== layout.positions) edits.move(tidied);
  }
  useAction("canvas.tidy", tidyUp, editable && hasSteps);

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
    <Surface<StepFlowNode, LinkFlowEdge>
      {...settings}
      {...connecting}
      current={current}
      positions={positions}
      onPasteText={editable ? (code) => edits.paste(code) : undefined}
      nodes={nodes}
      edges={edges}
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
    />
  );
}
