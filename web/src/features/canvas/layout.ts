import { boundsOf, gap, overlaps, type Point, type Positions, pitch, placesOf, snap } from "./geometry";

/** The steps, each after its inputs, and what joins them. */
export interface Shape {
  ids: string[];
  links: { from: string; to: string }[];
}

const inputsOf = ({ links }: Shape, id: string) => [
  ...new Set(links.filter(({ to }) => to === id).map(({ from }) => from)),
];

const consumersOf = ({ links }: Shape, id: string) => [
  ...new Set(links.filter(({ from }) => from === id).map(({ to }) => to)),
];

/** Leaves the steps that have a place where they are, and gives each that is joined to one a free place by its neighbours. */
export function placeByNeighbours(shape: Shape, known: Positions): Positions {
  const placed: Positions = Object.fromEntries(
    shape.ids.flatMap((id) => (known[id] ? [[id, known[id]]] : [])),
  );
  let waiting = shape.ids.filter((id) => !placed[id]);
  for (let before = 0; waiting.length > 0 && before !== waiting.length; ) {
    before = waiting.length;
    for (const id of waiting) {
      const inputs = placesOf(inputsOf(shape, id), placed);
      const consumers = placesOf(consumersOf(shape, id), placed);
      if (inputs.length + consumers.length > 0) placed[id] = freePlace(between(inputs, consumers), placed);
    }
    waiting = waiting.filter((id) => !placed[id]);
  }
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
    const downstream = new Set([to]);
    for (const id of downstream) for (const next of consumersOf(shape, id)) downstream.add(next);
    for (const [id, { x, y }] of Object.entries(placed))
      if (downstream.has(id)) move[id] = { x, y: y + lacking };
    const others = Object.entries(placed).filter(([id]) => !downstream.has(id));
    if (Object.values(move).some((moved) => others.some(([, other]) => overlaps(moved, other))))
      return { position: freePlace(between([source], [target]), placed), move: {} };
  }
  return { position: freePlace(between([source], [move[to] ?? target]), { ...placed, ...move }), move };
}
