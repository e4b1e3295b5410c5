import { type FinalConnectionState, type ReactFlowProps, useReactFlow } from "@xyflow/react";
import { use, useRef } from "react";
import type { Slot } from "@/api/schema";
import { hangingFrom, nodeSize, type Point, type Positions } from "./geometry";
import type { LinkFlowEdge } from "./LinkEdge";
import type { StepFlowNode } from "./StepNode";
import type { Step } from "./steps";
import { TasksContext } from "./task";
import type { StepEdits } from "./useStepEdits";

/** Turns the end of a dragged link into an edit. It may end on a port, anywhere on a step, or on the bare canvas. */
export function useConnecting(
  steps: Step[],
  positions: Positions,
  edits: StepEdits,
): ReactFlowProps<StepFlowNode, LinkFlowEdge> {
  const flow = useReactFlow();
  const begin = use(TasksContext);
  /** The input whose link has been picked up. */
  const lifted = useRef<Slot>(undefined);

  function portAt(point: Point, side: "inputs" | "outputs") {
    const step = steps.findLast(({ id }) => positions[id] && covers(positions[id], point));
    if (!step) return undefined;
    const open = side === "inputs" ? step.inputs.findIndex(({ from }) => !from) : -1;
    const nearest = Math.floor(
      ((point.x - (positions[step.id]?.x ?? 0)) / nodeSize.width) * step[side].length,
    );
    return { node: step.id, index: open >= 0 ? open : nearest, exists: step[side].length > 0 };
  }

  function onConnectEnd(event: MouseEvent | TouchEvent, { fromHandle, toHandle }: FinalConnectionState) {
    const replaced = lifted.current;
    lifted.current = undefined;
    const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
    if (!fromHandle || !pointer) return;
    if (!document.elementFromPoint(pointer.clientX, pointer.clientY)?.closest("[data-canvas]")) return;
    const point = flow.screenToFlowPosition({ x: pointer.clientX, y: pointer.clientY });
    const downwards = fromHandle.type === "source";
    const start = { node: fromHandle.nodeId, index: Number(fromHandle.id) };
    const end =
      toHandle && toHandle.type !== fromHandle.type
        ? { node: toHandle.nodeId, index: Number(toHandle.id), exists: true }
        : portAt(point, downwards ? "inputs" : "outputs");

    if (end) {
      if (!end.exists || end.node === start.node) return;
      const [from, to] = downwards ? [start, end] : [end, start];
      const stays = replaced?.node === to.node && replaced.slot === to.index;
      if (stays && downwards) return;
      edits.connect(
        { node: from.node, port: from.index },
        { node: to.node, slot: to.index },
        stays ? undefined : replaced,
      );
    } else if (replaced) {
      edits.disconnect(replaced);
    } else if (toHandle) {
      // The link was let go where it began.
    } else if (downwards) {
      begin({
        kind: "add",
        site: { after: { node: start.node, port: start.index }, position: hangingFrom(point) },
      });
    } else {
      const position = hangingFrom({ x: point.x, y: point.y - nodeSize.height });
      begin({ kind: "add", site: { before: { node: start.node, slot: start.index }, position } });
    }
  }

  return {
    onConnectEnd,
    onReconnectStart(_, { target, targetHandle }) {
      lifted.current = { node: target, slot: Number(targetHandle) };
    },
    // Without this a link's ends cannot be picked up.
    onReconnect() {},
  };
}

function covers(place: Point, { x, y }: Point): boolean {
  return x >= place.x && x < place.x + nodeSize.width && y >= place.y && y < place.y + nodeSize.height;
}
