import { expect, test } from "vitest";
import type { Node, NodeDiff } from "@/api/schema";
import { draw } from "./steps";

function node(id: string, ...inputs: string[]): Node {
  return {
    id,
    op: "filter",
    gist: "",
    status: "ready",
    span: { start: 0, end: 0 },
    settings: [],
    inputs: inputs.map((input) => ({ node: input, port: 0 })),
    outputs: [{ columns: [] }],
  };
}

test("a removed step stays in the drawing, with the link that replaces it", () => {
  const changes: NodeDiff[] = [
    { id: "b", kind: "removed", before: node("b", "a"), columns: {} },
    { id: "c", kind: "rewired", before: node("c", "b"), after: node("c", "a"), columns: {} },
  ];
  const { steps, links } = draw(
    {
      graph: { nodes: [node("a"), node("c", "a")], bindings: [] },
      diagnostics: [],
      review: { diff: { steps: changes } },
    },
    {},
    [],
  );
  expect(steps.map(({ id, change }) => [id, change])).toEqual([
    ["a", undefined],
    ["c", "rewired"],
    ["b", "removed"],
  ]);
  expect(links.map(({ from, to, change }) => `${from}>${to} ${change}`)).toEqual([
    "b>c removed",
    "a>c added",
    "a>b removed",
  ]);
});

test("a missing input has no link, and the same input twice has two", () => {
  const nodes = [node("a"), node("self", "a", "a"), node("half", "")];
  const { links } = draw({ graph: { nodes, bindings: [] }, diagnostics: [] }, {}, []);
  expect(links.map(({ to, slot }) => `${to} ${slot}`)).toEqual(["self 0", "self 1"]);
});
