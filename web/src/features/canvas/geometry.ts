export interface Point {
  x: number;
  y: number;
}

/** The top left corner of each step, by id. */
export type Positions = Record<string, Point>;

/** Every step is this large, so that nothing has to be measured. */
export const nodeSize = { width: 232, height: 72 };
export const gap = { x: 24, y: 48 };
export const pitch = { x: nodeSize.width + gap.x, y: nodeSize.height + gap.y };
export const grid = 8;

export function snap({ x, y }: Point): Point {
  // Adding 0 turns -0 into 0.
  return { x: Math.round(x / grid) * grid + 0, y: Math.round(y / grid) * grid + 0 };
}

export function overlaps(a: Point, b: Point): boolean {
  return Math.abs(a.x - b.x) < nodeSize.width && Math.abs(a.y - b.y) < nodeSize.height;
}

/** How far from a step's left edge one of its inputs or outputs is. */
export function portOffset(index: number, count: number): number {
  return (nodeSize.width * (index + 0.5)) / count;
}

/** The place of a step whose top edge has its middle at the point. */
export function hangingFrom({ x, y }: Point): Point {
  return snap({ x: x - nodeSize.width / 2, y });
}

export function boundsOf(places: Point[]) {
  const [xs, ys] = [places.map(({ x }) => x), places.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x + nodeSize.width, height: Math.max(...ys) - y + nodeSize.height };
}

export function placesOf(ids: string[], positions: Positions): Point[] {
  return ids.flatMap((id) => positions[id] ?? []);
}
