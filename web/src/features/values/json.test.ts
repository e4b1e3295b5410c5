import { expect, test } from "vitest";
import { parseJson, toJson } from "./json";
import { tableOf } from "./table";

test("64-bit integers keep their digits", () => {
  const text = '{"id":9007199254740993,"n":[1,0.5,-9223372036854775808]}';
  expect(toJson(parseJson(text))).toBe(text);
});

test("rows make a table with every column that any has", () => {
  expect(tableOf(parseJson('[{"id":9007199254740993},{"id":2,"tags":["a"]}]'))).toEqual({
    columns: [
      { name: "id", type: "number", numeric: true },
      { name: "tags", type: "list", numeric: false },
    ],
    rows: [
      ["9007199254740993", null],
      ["2", '["a"]'],
    ],
  });
  expect(tableOf([1, 2])).toBeUndefined();
});
