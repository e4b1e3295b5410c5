import { expect, test } from "vitest";
import { nodeSize, pitch } from "./geometry";
import { laneFor } from "./routing";

const from = { x: 100, y: nodeSize.height };
const to = { x: 60, y: 3 * pitch.y };

test("a link passes the steps in its way on the nearer side", () => {
  const lane = laneFor(from, to, [
    { x: 0, y: pitch.y },
    { x: 40, y: 2 * pitch.y },
  ]);
  expect(lane?.x).toBeLessThan(0);
  expect(lane).toMatchObject({ top: pitch.y, bottom: 2 * pitch.y + nodeSize.height });
});

test("a link with a clear way takes it", () => {
  expect(laneFor(from, to, [{ x: 400, y: pitch.y }])).toBeUndefined();
});
