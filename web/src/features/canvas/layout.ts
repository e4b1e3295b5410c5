import { Graph, layout } from "@dagrejs/dagre";

export interface Point {
  x: number;
  y: number;
}

export type Positions = Record<string, Point>;

export interface Layout {
  positions: Positions;
  /** For each link, where it enters each row of steps that it must pass. */
  lanes: Point[][];
}

interface Link {
  from: string;
  to: string;
}

export const nodeSize = { width: 232, height: 72 };
const gap = { x: 20, y: 28 };

/**
 * Places every step. Until one has been moved by hand the whole graph is kept tidy; after that
 * the pinned steps stay where they are, and each new one takes a free place under its inputs.
 */
export function placeSteps(ids: string[], links: Link[], pinned: Positions): Layout {
  const placed = new Map(ids.flatMap((id) => (pinned[id] ? [[id, pinned[id]] as const] : [])));
  if (placed.size === 0) return tidy(ids, links);
  for (const id of ids.filter((id) => !placed.has(id))) {
    const inputs = links.flatMap(({ from, to }) => (to === id ? (placed.get(from) ?? []) : []));
    placed.set(id, freePlace(inputs, [...placed.values()]));
  }
  return { positions: Object.fromEntries(placed), lanes: [] };
}

function tidy(ids: string[], links: Link[]): Layout {
  const graph = new Graph().setGraph({ rankdir: "TB", nodesep: gap.x, edgesep: gap.x, ranksep: gap.y });
  for (const id of ids) graph.setNode(id, { ...nodeSize });
  for (const { from, to } of links) graph.setEdge(from, to, {});
  layout(graph);
  // Dagre gives centres, and puts a step's first input on the right.
  const topOf = ({ x, y }: Point) => ({ x: -x, y: y - nodeSize.height / 2 });
  const rows = new Set(ids.map((id) => graph.node(id).y));
  return {
    positions: Object.fromEntries(
      ids.map((id) => {
        const top = topOf(graph.node(id));
        return [id, { ...top, x: top.x - nodeSize.width / 2 }];
      }),
    ),
    lanes: links.map(({ from, to }) => {
      const points: Point[] = graph.edge(from, to).points;
      return points
        .slice(1, -1)
        .filter(({ y }) => rows.has(y))
        .map(topOf);
    }),
  };
}

function freePlace(inputs: Point[], taken: Point[]): Point {
  const place = inputs.length
    ? {
        x: inputs.reduce((sum, { x }) => sum + x, 0) / inputs.length,
        y: Math.max(...inputs.map(({ y }) => y)) + nodeSize.height + gap.y,
      }
    : { x: Math.min(...taken.map(({ x }) => x)), y: Math.min(...taken.map(({ y }) => y)) };
  for (const other of taken.toSorted((a, b) => a.x - b.x)) {
    if (overlaps(place, other)) place.x = other.x + nodeSize.width + gap.x;
  }
  return place;
}

export function overlaps(a: Point, b: Point): boolean {
  return Math.abs(a.x - b.x) < nodeSize.width && Math.abs(a.y - b.y) < nodeSize.height;
}
