import { expect, test } from "vitest";
import { findClashes, hasMarkers, settle } from "./markers";

test("conflicts are settled one by one", () => {
  let text = "a\n<<<<<<< ours\nb\n=======\nB\n>>>>>>> theirs\nc\n<<<<<<< ours\n=======\n$&\n>>>>>>> theirs\n";
  expect(findClashes(text).map(({ deployed, own }) => [deployed, own])).toEqual([
    ["b\n", "B\n"],
    ["", "$&\n"],
  ]);
  for (const clash of findClashes(text).reverse()) {
    expect(hasMarkers(text)).toBe(true);
    text = settle(text, clash, clash.own);
  }
  expect(text).toBe("a\nB\nc\n$&\n");
  expect(hasMarkers(text)).toBe(false);
});
