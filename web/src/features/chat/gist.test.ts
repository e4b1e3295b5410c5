import { expect, test } from "vitest";
import { gistOf } from "./gist";

test("a call's gist names its endpoint, however long its body is", () => {
  expect(gistOf(JSON.stringify({ body: { note: "x".repeat(900) }, name: "runItem" }))).toBe("runItem");
  expect(gistOf(JSON.stringify({ a: "x".repeat(900), b: "y", n: 1 }))).toBe(`${"x".repeat(60)}… · y`);
  expect(["{broken", "null", "{}"].map(gistOf)).toEqual(["", "", ""]);
});
