import { expect, test } from "vitest";
import { formatBytes, formatCount, formatDuration } from "./format";

test("counts agree with their noun", () => {
  expect([0, 1, 1200].map((count) => formatCount(count, "row"))).toEqual(["0 rows", "1 row", "1,200 rows"]);
});

test("sizes take the nearest unit", () => {
  expect([0, 999, 1500, 2e9].map(formatBytes)).toEqual(["0 B", "999 B", "1.5 kB", "2 GB"]);
});

test("durations take the nearest unit", () => {
  expect([12.4, 1500, 119_800].map(formatDuration)).toEqual(["12 ms", "1.5 s", "2 min 0 s"]);
});
