import { gap, nodeSize, type Point } from "./geometry";

/** A straight stretch by which a link passes the steps in its way. */
export interface Lane {
  x: number;
  top: number;
  bottom: number;
}

const clearance = gap.x / 2;
/** The least that a curve leaves and arrives straight, which shows when it has to go back up. */
const stiffness = 20;

export function laneFor(from: Point, to: Point, steps: Point[]): Lane | undefined {
  if (to.y - from.y < nodeSize.height) return undefined;
  const passed = steps.filter(({ y }) => y > from.y && y + nodeSize.height < to.y);
  const crosses = (left: number, right: number) =>
    passed.some(({ x }) => x - clearance < right && left < x + nodeSize.width + clearance);
  if (!crosses(Math.min(from.x, to.x), Math.max(from.x, to.x))) return undefined;

  const detour = (x: number) => Math.abs(x - from.x) + Math.abs(x - to.x);
  const sides = passed.flatMap(({ x }) => [x + nodeSize.width + clearance, x - clearance]);
  const x = [from.x, to.x, ...new Set(sides)]
    .sort((a, b) => detour(a) - detour(b))
    .find((at) => !crosses(at, at));
  const rows = passed.map(({ y }) => y);
  return { x: x ?? from.x, top: Math.min(...rows), bottom: Math.max(...rows) + nodeSize.height };
}

/** The line of a link, and the point on it for its label. */
export function pathOf(from: Point, to: Point, lane?: Lane): { path: string; middle: Point } {
  const start = `M${from.x},${from.y}`;
  if (!lane)
    return { path: start + curve(from, to), middle: { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 } };
  const entry = { x: lane.x, y: lane.top };
  return {
    path: `${start}${curve(from, entry)}V${lane.bottom}${curve({ x: lane.x, y: lane.bottom }, to)}`,
    middle: { x: lane.x, y: lane.top + nodeSize.height / 2 },
  };
}

function curve(from: Point, to: Point): string {
  const pull = Math.max(Math.abs(to.y - from.y) / 2, stiffness);
  return `C${from.x},${from.y + pull} ${to.x},${to.y - pull} ${to.x},${to.y}`;
}
