import { expect, test } from "vitest";
import { overlaps, type Positions, pitch } from "./geometry";
import { makeRoom, placeByNeighbours, type Shape } from "./layout";
import { placeIslands, tidy } from "./tidy";

const placeSteps = (shape: Shape, known: Positions) => placeIslands(shape, placeByNeighbours(shape, known));

/** Reads links such as "a>b". */
function shapeOf(...written: string[]): Shape {
  const pairs = written.map((link) => link.split(">") as [string, string]);
  return { ids: [...new Set(pairs.flat())], links: pairs.map(([from, to]) => ({ from, to })) };
}

const joined = ["orders>paid", "paid>joined", "customers>joined"];

function expectReadable({ ids, links }: Shape, positions: Positions) {
  const points = Object.values(positions);
  expect(points).toHaveLength(ids.length);
  for (const point of points) expect(points.filter((other) => overlaps(point, other))).toEqual([point]);
  for (const { from, to } of links) expect(positions[to]?.y).toBeGreaterThan(positions[from]?.y ?? Infinity);
}

test("steps flow downwards without overlapping, with a join's left input on the left", () => {
  const positions = placeSteps(shapeOf(...joined), {});
  expectReadable(shapeOf(...joined), positions);
  expect(positions.paid?.x).toBeLessThan(positions.customers?.x ?? -Infinity);
  const swapped = tidy({ ...shapeOf(...joined), links: shapeOf(...joined).links.toReversed() });
  expect(swapped.customers?.x).toBeLessThan(swapped.paid?.x ?? -Infinity);
});

test.each([
  ["a branch", [...joined, "paid>few"]],
  ["a step in the middle", ["orders>recent", "recent>paid", ...joined.slice(1)]],
  ["a second join", [...joined, "rates>latest", "joined>priced", "latest>priced"]],
  ["an island", [...joined, "a>b", "a>c"]],
])("%s finds room and moves nothing", (_, links) => {
  const before = tidy(shapeOf(...joined));
  const after = placeSteps(shapeOf(...links), before);
  expect(after).toMatchObject(before);
  expectReadable(shapeOf(...links), after);
});

test("places of steps that are gone hold nothing", () => {
  expect(placeSteps(shapeOf(...joined), { gone: { x: 0, y: 0 } })).toEqual(
    placeSteps(shapeOf(...joined), {}),
  );
});

test("a step put into a link moves only what the link feeds, and only if it must", () => {
  const shape = shapeOf(...joined);
  const before = tidy(shape);
  const { position, move } = makeRoom(shape, before, "orders", "paid");
  expect(position).toEqual(before.paid);
  expect(Object.keys(move).sort()).toEqual(["joined", "paid"]);
  expect(makeRoom(shape, { ...before, ...move }, "orders", "paid")).toEqual({ position, move: {} });
});

test("steps do not make room by covering others", () => {
  const placed = { a: { x: 0, y: 0 }, b: { x: 0, y: pitch.y }, other: { x: 0, y: 2 * pitch.y } };
  const { position, move } = makeRoom(shapeOf("a>b"), placed, "a", "b");
  expect(move).toEqual({});
  expect(Object.values(placed).filter((place) => overlaps(place, position))).toEqual([]);
});
