import { BaseEdge, type Edge, type EdgeProps } from "@xyflow/react";
import { nodeSize, type Point } from "./layout";

export type LinkFlowEdge = Edge<{ lanes?: Point[] }, "link">;

/** The least that a curve leaves and arrives straight, which shows when it has to go back up. */
const stiffness = 14;

/** A link that runs down its lanes, so that it passes between the steps on its way. */
export function LinkEdge({ sourceX, sourceY, targetX, targetY, label, data }: EdgeProps<LinkFlowEdge>) {
  let path = `M${sourceX},${sourceY}`;
  let from = { x: sourceX, y: sourceY };
  for (const lane of data?.lanes ?? []) {
    path += `${curve(from, lane)}v${nodeSize.height}`;
    from = { x: lane.x, y: lane.y + nodeSize.height };
  }
  path += curve(from, { x: targetX, y: targetY });
  return (
    <BaseEdge path={path} label={label} labelX={(from.x + targetX) / 2} labelY={(from.y + targetY) / 2} />
  );
}

function curve(from: Point, to: Point): string {
  const pull = Math.max(Math.abs(to.y - from.y) / 2, stiffness);
  return `C${from.x},${from.y + pull} ${to.x},${to.y - pull} ${to.x},${to.y}`;
}
