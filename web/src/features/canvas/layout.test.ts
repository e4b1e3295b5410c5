import { expect, test } from "vitest";
import { overlaps, type Positions, placeSteps } from "./layout";

const ids = ["orders", "paid", "customers", "joined"];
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
  expectReadable(placeSteps(ids, links, {}));
});

test("pinned steps stay put while new ones find room", () => {
  const pinned = { orders: { x: 500, y: 40 }, paid: { x: 480, y: 200 } };
  const positions = placeSteps(ids, links, pinned);
  expect(positions).toMatchObject(pinned);
  expectReadable(positions);
});

test("positions of steps that are gone pin nothing", () => {
  expect(placeSteps(ids, links, { gone: { x: 1, y: 1 } })).toEqual(placeSteps(ids, links, {}));
});
