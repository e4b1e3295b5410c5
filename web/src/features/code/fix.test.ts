import { expect, test } from "vitest";
import { applyFix } from "./fix";

test("a fix's edits all refer to the original text", () => {
  const edit = (start: number, end: number, text: string) => ({ span: { start, end }, text });
  const edits = [edit(3, 6, "&"), edit(0, 0, "("), edit(2, 2, ")")];
  expect(applyFix("😀 and b", { title: "", edits })).toBe("(😀) & b");
});
