import { expect, test } from "vitest";
import type { RunHistory } from "@/api/schema";
import { stepTimes } from "./stepTimes";

const step = (name: string, own: number) => ({
  id: name,
  name,
  times: [
    { run: 0, status: "done", seconds: 4, shared: true },
    { run: 1, status: "done", seconds: own },
  ],
});

const historyOf = (...steps: object[]) =>
  ({ runs: [5, 40].map((seconds) => ({ status: "succeeded", seconds })), steps }) as RunHistory;

function bars(history: RunHistory, oneStep: boolean) {
  const { points, series = [] } = stepTimes(history, oneStep);
  return points.map((point) => `${point.label} ${series[point.series ?? 0]} ${point.y}`);
}

test("a shared time is counted once, and the quickest steps go together", () => {
  const drawn = bars(historyOf(...[..."abcdefgh"].map((name, index) => step(name, index + 1))), false);
  expect(drawn.slice(0, 1)).toEqual(["2 h 8"]);
  expect(drawn.slice(5)).toEqual(["2 c 3", "2 Other steps 3", "1 Steps together 5"]);
});

test("one step shows the query that it shared, not the whole run", () => {
  expect(bars(historyOf(step("a", 1)), true)).toEqual(["2 a 1", "1 Steps together 4"]);
});
