import { Graph, layout } from "@dagrejs/dagre";
import {
  boundsOf,
  gap,
  nodeSize,
  overlaps,
  type Point,
  type Positions,
  pitch,
  placesOf,
  snap,
} from "./geometry";

/** The steps, each after its inputs, and what joins them. */
export interface Shape {
  ids: string[];
  links: { from: string; to: string }[];
}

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

/** Leaves the steps that have a place where they are, and gives each other one a free place by its neighbours. */
export function placeSteps(shape: Shape, known: Positions): Positions {
  const placed: Positions = Object.fromEntries(
    shape.ids.flatMap((id) => (known[id] ? [[id, known[id]]] : [])),
  );
  const graph = graphOf(shape);
  let waiting = shape.ids.filter((id) => !placed[id]);
  for (let before = 0; waiting.length > 0 && before !== waiting.length; ) {
    before = waiting.length;
    for (const id of waiting) {
      const inputs = placesOf(graph.predecessors(id) ?? [], placed);
      const consumers = placesOf(graph.successors(id) ?? [], placed);
      if (inputs.length + consumers.length > 0) placed[id] = freePlace(between(inputs, consumers), placed);
    }
    waiting = waiting.filter((id) => !placed[id]);
  }
  if (waiting.length === 0) return placed;

  // What is left is joined to nothing that has a place.
  const apart = new Set(waiting);
  const island = tidy({ ids: waiting, links: shape.links.filter(({ to }) => apart.has(to)) });
  const corner = besideAll(placed);
  for (const [id, { x, y }] of Object.entries(island)) placed[id] = { x: corner.x + x, y: corner.y + y };
  return placed;
}

/** Where a step belongs: under its inputs and over its consumers, or halfway if they leave it no row. */
export function between(inputs: Point[], consumers: Point[]): Point {
  const near = inputs.length > 0 ? inputs : consumers;
  const x = near.reduce((sum, place) => sum + place.x, 0) / near.length;
  const under = Math.max(...inputs.map(({ y }) => y)) + pitch.y;
  const over = Math.min(...consumers.map(({ y }) => y)) - pitch.y;
  if (inputs.length === 0) return snap({ x, y: over });
  return snap({ x, y: Math.min(under, (under + over) / 2) });
}

/** The wanted place, or the first free one to its right. */
export function freePlace(wanted: Point, taken: Positions): Point {
  const place = { ...wanted };
  for (const other of Object.values(taken).sort((a, b) => a.x - b.x)) {
    if (overlaps(place, other)) place.x = other.x + pitch.x;
  }
  return place;
}

export function besideAll(taken: Positions): Point {
  if (Object.keys(taken).length === 0) return { x: 0, y: 0 };
  const { x, y, width } = boundsOf(Object.values(taken));
  return { x: x + width + gap.x, y };
}

/**
 * Finds the place for a step that is put into a link. If the link is too short to hold one, the steps
 * that it feeds move down, unless they would land on others.
 */
export function makeRoom(shape: Shape, placed: Positions, from: string, to: string) {
  const [source, target] = placesOf([from, to], placed) as [Point, Point];
  const lacking = source.y + 2 * pitch.y - target.y;
  const move: Positions = {};
  if (lacking > 0 && target.y > source.y) {
    const graph = graphOf(shape);
    const downstream = new Set([to]);
    for (const id of downstream) for (const next of graph.successors(id) ?? []) downstream.add(next);
    for (const [id, { x, y }] of Object.entries(placed))
      if (downstream.has(id)) move[id] = { x, y: y + lacking };
    const others = Object.entries(placed).filter(([id]) => !downstream.has(id));
    if (Object.values(move).some((moved) => others.some(([, other]) => overlaps(moved, other))))
      return { position: freePlace(between([source], [target]), placed), move: {} };
  }
  return { position: freePlace(between([source], [move[to] ?? target]), { ...placed, ...move }), move };
}
