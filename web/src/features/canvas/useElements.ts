import { Position } from "@xyflow/react";
import { useMemo } from "react";
import { useShared } from "@/core/useShared";
import { nodeSize, type Positions, portOffset } from "./geometry";
import type { LinkFlowEdge } from "./LinkEdge";
import { markOf } from "./looks";
import { laneFor } from "./routing";
import type { StepFlowNode } from "./StepNode";
import { elementId } from "./Surface";
import type { Drawing, Step } from "./steps";
import type { Task } from "./task";

/** The steps as React Flow wants them. One that has not changed keeps its identity, and is not drawn again. */
export function useNodes(steps: Step[], positions: Positions, selection: string[], task?: Task) {
  const writing = task?.kind === "rename" || task?.kind === "describe" ? task : undefined;
  const nodes = useMemo(() => {
    const selected = new Set(selection);
    return steps.map(
      (step): StepFlowNode => ({
        id: step.id,
        type: "step",
        data: {
          step,
          tone: markOf(step)?.tone,
          writing: writing?.node === step.id ? writing.kind : undefined,
        },
        position: positions[step.id] ?? { x: 0, y: 0 },
        selected: selected.has(step.id),
        ariaRole: "group",
        ariaLabel: [step.title, step.op, markOf(step)?.word].filter(Boolean).join(", "),
        domAttributes: {
          id: elementId(step.id),
          "aria-roledescription": "step",
        } as StepFlowNode["domAttributes"],
        ...nodeSize,
        measured: nodeSize,
        handles: [
          ...handlesOf("target", Position.Top, 0, step.inputs),
          ...handlesOf("source", Position.Bottom, nodeSize.height, step.outputs),
        ],
      }),
    );
  }, [steps, positions, selection, writing]);
  return useShared(nodes);
}

function handlesOf(type: "source" | "target", position: Position, y: number, ports: unknown[]) {
  return ports.map((_, index) => {
    return { id: String(index), type, position, x: portOffset(index, ports.length), y, width: 0, height: 0 };
  });
}

export function useEdges(
  { steps, links }: Drawing,
  positions: Positions,
  selected: string | undefined,
  editable: boolean,
) {
  const edges = useMemo(() => {
    const byId = new Map(steps.map((step) => [step.id, step]));
    const places = Object.values(positions);
    return links.flatMap((link): LinkFlowEdge[] => {
      const [source, target] = [byId.get(link.from), byId.get(link.to)];
      const [from, to] = [positions[link.from], positions[link.to]];
      if (!source?.outputs.length || !target?.inputs.length || !from || !to) return [];
      // A link that a change removes may have used a port that goes with it.
      const port = Math.min(link.port, source.outputs.length - 1);
      const slot = Math.min(link.slot, target.inputs.length - 1);
      const lane = laneFor(
        { x: from.x + portOffset(port, source.outputs.length), y: from.y + nodeSize.height },
        { x: to.x + portOffset(slot, target.inputs.length), y: to.y },
        places,
      );
      const name = `${source.title} to ${target.title}`;
      const rows = link.change === "removed" ? undefined : source.outputs[port]?.rows;
      const edge: LinkFlowEdge = {
        id: link.id,
        type: "link",
        source: link.from,
        sourceHandle: String(port),
        target: link.to,
        targetHandle: String(slot),
        selected: link.id === selected,
        ariaRole: "figure",
        ariaLabel: [name, link.change].filter(Boolean).join(", "),
        data: { link, name, lane, rows, editable },
      };
      return [edge];
    });
  }, [steps, links, positions, selected, editable]);
  return useShared(edges);
}
