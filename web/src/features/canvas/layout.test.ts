import { expect, test } from "vitest";
import { nodeSize, overlaps, type Positions, placeSteps } from "./layout";

const ids = ["orders", "customers", "paid", "joined"];
const links = [
  { from: "orders", to: "paid" },
  { from: "paid", to: "joined" },
  { from: "customers", to: "joined" },
];

function expectReadable(positions: Positions) {
  const points = Object.values(positions);
  expect(points).toHaveLength(ids.length);
  for (const point of points) expect(points.filter((other) => overlaps(point, other))).toEqual([point]);
  for (const { from, to } of links) expect(positions[to]?.y).toBeGreaterThan(positions[from]?.y ?? Infinity);
}

test("steps flow downwards without overlapping", () => {
  expectReadable(placeSteps(ids, links, {}).positions);
});

test("a join's left input is on the left", () => {
  const { paid, customers } = placeSteps(ids, links, {}).positions;
  expect(paid?.x).toBeLessThan(customers?.x ?? -Infinity);
});

test("a link that skips a row passes beside its steps", () => {
  const { positions, lanes } = placeSteps(ids, [{ from: "orders", to: "joined" }, ...links], {});
  const [lane] = lanes[0] ?? [];
  expect(lane?.y).toBe(positions.paid?.y);
  const crossed = Object.values(positions).filter(
    ({ x, y }) => lane && y === lane.y && x <= lane.x && lane.x <= x + nodeSize.width,
  );
  expect(crossed).toEqual([]);
});

test("pinned steps stay put while new ones find room", () => {
  const pinned = { orders: { x: 500, y: 40 }, paid: { x: 480, y: 200 } };
  const { positions } = placeSteps(ids, links, pinned);
  expect(positions).toMatchObject(pinned);
  expectReadable(positions);
});

test("positions of steps that are gone pin nothing", () => {
  expect(placeSteps(ids, links, { gone: { x: 1, y: 1 } })).toEqual(placeSteps(ids, links, {}));
});
