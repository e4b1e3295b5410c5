import type { Diff, Graph } from "@/api/schema";
import type { Activity } from "./steps";

/** Marks the steps that a diff from the last run's version changes, and all that depend on those. */
export function staleSteps({ nodes, bindings }: Graph, diff: Pick<Diff, "steps" | "bindings">) {
  const stale = new Set(
    [...diff.bindings, ...diff.steps]
      .filter(
        ({ kind, rewired, settings = [] }) =>
          kind === "added" ||
          rewired ||
          kind === "rewired" ||
          settings.some(({ param }) => param !== "description"),
      )
      .map(({ id }) => id),
  );
  for (const { id, inputs, uses = [] } of [...bindings, ...nodes]) {
    if (inputs.some(({ node }) => stale.has(node)) || uses.some((used) => stale.has(used))) stale.add(id);
  }
  return marked([...stale], "stale");
}

export function marked(ids: string[], activity: Activity): Record<string, Activity> {
  return Object.fromEntries(ids.map((id) => [id, activity]));
}
