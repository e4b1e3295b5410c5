import { Graph, layout } from "@dagrejs/dagre";
import { boundsOf, gap, nodeSize, type Positions, snap } from "./geometry";
import { besideAll, type Shape } from "./layout";

function graphOf({ ids, links }: Shape) {
  const graph = new Graph().setGraph({ rankdir: "TB", nodesep: gap.x, edgesep: gap.x, ranksep: gap.y });
  for (const id of ids) graph.setNode(id, { ...nodeSize });
  for (const { from, to } of links) graph.setEdge(from, to, {});
  return graph;
}

/** Lays everything out anew, flowing downwards from the origin. */
export function tidy(shape: Shape): Positions {
  const graph = graphOf(shape);
  layout(graph);
  // Dagre does not know left from right, so its layout is mirrored if that uncrosses more inputs than it crosses.
  let leaning = 0;
  for (const id of shape.ids) {
    const [left, right] = graph.inEdges(id)?.map(({ v }) => v) ?? [];
    if (left && right) leaning += Math.sign(graph.node(right).x - graph.node(left).x);
  }
  const way = leaning > 0 ? 1 : -1;
  const centres = shape.ids.map((id) => ({ id, x: way * graph.node(id).x, y: graph.node(id).y }));
  const corner = boundsOf(centres);
  return Object.fromEntries(centres.map(({ id, x, y }) => [id, snap({ x: x - corner.x, y: y - corner.y })]));
}

/** Adds places for the steps that are joined to nothing that has one. */
export function placeIslands(shape: Shape, near: Positions): Positions {
  const ids = shape.ids.filter((id) => !near[id]);
  const island = tidy({ ids, links: shape.links.filter(({ to }) => !near[to]) });
  const corner = besideAll(near);
  const placed = { ...near };
  for (const [id, { x, y }] of Object.entries(island)) placed[id] = { x: corner.x + x, y: corner.y + y };
  return placed;
}
