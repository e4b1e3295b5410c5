import type { Graph, Node, StepPlace } from "@/api/schema";
import { gap, nodeSize, type Point, type Positions } from "../canvas/geometry";
import { pathOf } from "../canvas/routing";

/** The nodes that the canvas adds: where a run starts, with the workflow's own settings, and where it ends. */
export const start = "/start";
export const end = "/end";
export const labelSize = { width: nodeSize.width, height: 32 };

const { width, height } = nodeSize;
/** A link is long enough for its plus. */
const link = 40;
const padding = 16;

type Nested = Pick<Node, "id" | "op" | "parent">;

export interface Frame extends Point {
  id: string;
  width: number;
  height: number;
}

export interface Layout {
  positions: Positions;
  /** Each lies around what a step holds. */
  frames: Frame[];
  wires: string[];
  /** Where a step can be put. */
  slots: (Point & { place: StepPlace })[];
  /** Which node follows which, for the arrow keys. */
  shape: { ids: string[]; links: { from: string; to: string }[] };
}

export const holdsBranches = ({ op }: Pick<Node, "op">) => op === "branchone" || op === "branchall";
export const holdsSteps = ({ op }: Pick<Node, "op">) => op.endsWith("loopflow") || op === "aiagent";
export const isLabel = ({ op }: Pick<Node, "op">) => op === "branch" || op.endsWith("_module");

/** A workflow's order is its layout: steps go down, and branches side by side. */
export function layOut(nodes: Nested[]): Layout {
  const layout: Layout = { positions: {}, frames: [], wires: [], slots: [], shape: { ids: [], links: [] } };
  const families = new Map<string, Nested[]>(["", ...nodes.map(({ id }) => id)].map((id) => [id, []]));
  for (const node of nodes) families.get(node.parent ?? "")?.push(node);
  const childrenOf = (id: string) => (families.get(id) ?? []).filter(({ op }) => !op.endsWith("_module"));

  const widths = new Map<string, number>();
  for (const node of nodes.toReversed()) {
    const inner = childrenOf(node.id).map(({ id }) => widths.get(id) ?? width);
    const across = holdsBranches(node)
      ? inner.reduce((sum, one) => sum + one + gap.x, -gap.x)
      : Math.max(...inner);
    widths.set(
      node.id,
      Math.max(across, width) + (holdsBranches(node) || holdsSteps(node) ? 2 * padding : 0),
    );
  }

  const wire = (from: Point, to: Point) => layout.wires.push(pathOf(from, to).path);
  function put(id: string, { x, y }: Point, after: string[]) {
    layout.positions[id] = { x: x - width / 2, y };
    layout.shape.ids.push(id);
    layout.shape.links.push(...after.map((from) => ({ from, to: id })));
  }

  /** How far down the drawing has got, and the nodes that it ends with. */
  interface Tail {
    y: number;
    ids: string[];
  }

  function sequence(parent: string, x: number, tail: Tail, wired = true): Tail {
    const steps = childrenOf(parent);
    for (let index = 0; index <= steps.length; index++) {
      const below = { y: tail.y + link, ids: tail.ids };
      if (wired) wire({ x, y: tail.y }, { x, y: below.y });
      layout.slots.push({ x, y: tail.y + link / 2, place: { parent, index } });
      const step = steps[index];
      tail = step ? block(step, x, below) : below;
    }
    return tail;
  }

  function block(step: Nested, x: number, { y, ids }: Tail): Tail {
    put(step.id, { x, y }, ids);
    const card = { y: y + height, ids: [step.id] };
    if (!holdsSteps(step) && !holdsBranches(step)) return card;
    const frame = { id: step.id, x, y: y + height / 2, width: widths.get(step.id) ?? 0, height: 0 };
    layout.frames.push(frame);
    frame.x -= frame.width / 2;
    const tail = holdsSteps(step)
      ? sequence(step.id, x, card, step.op !== "aiagent")
      : branches(step, x, frame.x + padding, card);
    frame.height = tail.y - frame.y;
    return tail;
  }

  function branches(step: Nested, middle: number, left: number, card: Tail): Tail {
    const columns = childrenOf(step.id).map(({ id }) => {
      const across = widths.get(id) ?? width;
      const top = { x: left + across / 2, y: card.y + link };
      left += across + gap.x;
      wire({ x: middle, y: card.y }, top);
      put(id, top, card.ids);
      return { x: top.x, ...sequence(id, top.x, { y: top.y + labelSize.height, ids: [id] }) };
    });
    const bottom = Math.max(card.y, ...columns.map(({ y }) => y));
    for (const { x, y } of columns) {
      if (y < bottom) layout.wires.push(`M${x},${y}V${bottom}`);
      wire({ x, y: bottom }, { x: middle, y: bottom + link });
    }
    return { y: bottom + link, ids: columns.length > 0 ? columns.flatMap(({ ids }) => ids) : card.ids };
  }

  function handler(op: string, tail: Tail): Tail {
    const holder = nodes.find((node) => node.op === op);
    if (!holder) return tail;
    put(holder.id, { x: 0, y: tail.y }, tail.ids);
    tail = { y: tail.y + labelSize.height, ids: [holder.id] };
    for (const step of childrenOf(holder.id)) {
      wire({ x: 0, y: tail.y }, { x: 0, y: tail.y + padding });
      tail = block(step, 0, { ...tail, y: tail.y + padding });
    }
    return tail;
  }

  const prepared = handler("preprocessor_module", { y: 0, ids: [] });
  const top = prepared.y && prepared.y + link;
  if (top) wire({ x: 0, y: prepared.y }, { x: 0, y: top });
  put(start, { x: 0, y: top }, prepared.ids);
  const last = sequence("", 0, { y: top + height, ids: [start] });
  put(end, { x: 0, y: last.y }, last.ids);
  handler("failure_module", { y: last.y + labelSize.height + link, ids: [end] });
  return layout;
}

/** The steps or branches right inside a node, or with "" the workflow's own. */
export function childrenOf(graph: Graph, parent: string): Node[] {
  return graph.nodes.filter((node) => (node.parent ?? "") === parent && !node.op.endsWith("_module"));
}
