import { expect, test } from "vitest";
import { moveCell } from "./movement";

const last = { row: 12, column: 3 };

test.each([
  ["ArrowDown", false, { row: 6, column: 1 }],
  ["PageUp", false, { row: 0, column: 1 }],
  ["PageDown", false, { row: 12, column: 1 }],
  ["End", false, { row: 5, column: 3 }],
  ["Home", true, { row: 0, column: 0 }],
  ["Tab", false, undefined],
])("%s (to the corner: %s) stays inside the grid", (key, toCorner, want) => {
  expect(moveCell({ row: 5, column: 1 }, last, key, toCorner)).toEqual(want);
});
