import type { Diff, Graph, NodeDiff } from "@/api/schema";

/** The steps whose rows a diff may change: those that it touches, and all that depend on them. */
export function staleSteps({ nodes, bindings }: Graph, diff: Pick<Diff, "steps" | "bindings">): string[] {
  const stale = new Set([...diff.bindings, ...diff.steps].filter(changesRows).map(({ id }) => id));
  for (const { id, inputs, uses = [] } of [...bindings, ...nodes]) {
    if (inputs.some(({ node }) => stale.has(node)) || uses.some((used) => stale.has(used))) stale.add(id);
  }
  return nodes.filter(({ id }) => stale.has(id)).map(({ id }) => id);
}

function changesRows({ before, after, rewired, settings = [] }: NodeDiff): boolean {
  return (
    before?.op !== after?.op || Boolean(rewired) || settings.some(({ param }) => param !== "description")
  );
}
