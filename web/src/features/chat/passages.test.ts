import { expect, test } from "vitest";
import { passagesOf } from "./passages";

const rules = { role: "system", text: "rules" };
const request = { role: "user", text: "sum it" };

test.each([
  { model: "m", messages: [rules, request].map(({ role, text }) => ({ role, content: text })) },
  { instructions: "rules", input: [{ role: "user", content: [{ type: "input_text", text: "sum it" }] }] },
  { system: [{ text: "rules" }], messages: [{ role: "user", content: [{ text: "sum it" }, { image: {} }] }] },
  {
    systemInstruction: { role: "user", parts: [{ text: "rules" }] },
    contents: [{ role: "user", parts: [{ text: "sum it" }] }],
  },
])("each protocol's request reads alike: %#", (body) => {
  expect(passagesOf(body)).toEqual([rules, request]);
});
