import { expect, test } from "vitest";
import { nodeSize } from "../canvas/geometry";
import { layOut } from "./layout";

test("steps lie inside their containers, and branches clear of each other", () => {
  const { positions, frames, slots } = layOut([
    { id: "route", op: "branchone" },
    { id: "route/0", op: "branch", parent: "route" },
    { id: "loop", op: "forloopflow", parent: "route/0" },
    { id: "inner", op: "rawscript", parent: "loop" },
    { id: "route/default", op: "branch", parent: "route" },
    { id: "last", op: "script" },
  ]);
  const around = (id: string) =>
    frames
      .filter(({ x, y, width, height }) => {
        const at = positions[id] ?? { x: 0, y: 0 };
        return at.x > x && at.x + nodeSize.width < x + width && at.y > y && at.y < y + height;
      })
      .map((frame) => frame.id);
  expect(["inner", "route/default", "last"].map(around)).toEqual([["route", "loop"], ["route"], []]);
  expect(slots.map(({ place }) => `${place.parent}:${place.index}`).join(" ")).toBe(
    ":0 route/0:0 loop:0 loop:1 route/0:1 route/default:0 :1 :2",
  );
});
