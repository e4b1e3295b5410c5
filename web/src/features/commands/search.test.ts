import { expect, test } from "vitest";
import { search } from "./search";

const items = [
  { title: "Top rows", detail: "Sorts, then keeps the first rows" },
  { title: "Sort", keywords: ["order by"] },
  { title: "Filter rows", keywords: ["where"] },
];
const titles = (query: string) => search(items, query).map(({ title }) => title);

test("a title beats a description", () => {
  expect(titles(" SORT")).toEqual(["Sort", "Top rows"]);
});

test("every word must be there, in any order and under any name", () => {
  expect(titles("rows where")).toEqual(["Filter rows"]);
  expect(titles("rows nowhere")).toEqual([]);
});
