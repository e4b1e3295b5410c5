import { nodeSize, type Point, type Positions } from "./geometry";

interface Chart {
  shape: { ids: string[]; links: { from: string; to: string }[] };
  positions: Positions;
}

const directions: Record<string, Point> = {
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
};

export function directionOf(key = ""): Point {
  return directions[key] ?? { x: 0, y: 0 };
}

/**
 * The step that an arrow key leads to. Up and down follow a link; where there is none, and to the
 * sides, the nearest step in that direction is next, so that every step can be reached.
 */
export function neighbour({ shape, positions }: Chart, id: string, way: Point): string | undefined {
  const here = positions[id];
  if (!here) return undefined;
  const linked = shape.links.flatMap(({ from, to }) => {
    if (way.y > 0 && from === id) return [to];
    return way.y < 0 && to === id ? [from] : [];
  });
  const candidates = (linked.length > 0 ? linked : shape.ids).map((other) => {
    const { x, y } = positions[other] ?? here;
    const [dx, dy] = [(x - here.x) / nodeSize.width, (y - here.y) / nodeSize.height];
    return { other, ahead: dx * way.x + dy * way.y, aside: Math.abs(dx * way.y + dy * way.x) };
  });
  return candidates
    .filter(({ ahead }) => linked.length > 0 || ahead > 0)
    .sort((a, b) => Math.abs(a.ahead) + 2 * a.aside - (Math.abs(b.ahead) + 2 * b.aside))[0]?.other;
}
