import type { Graph, Node, StepPlace } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { lang } from "@/core/lang/client";
import { editWorkflow } from "../workflows/edit";

/** What an outline is made of. */
export type Part = "step" | "loop" | "branches" | "trigger";

/** What a node's instructions say, for those that the builder can write. */
export function subjectOf(node: Node, graph: Graph): { label: string; example: string } | undefined {
  const isTrigger = node.settings.some(({ param, code }) => param === "is_trigger" && code === "true");
  const owner = graph.nodes.find(({ id }) => id === node.parent);
  if (node.op === "branch" && owner?.op === "branchone" && !node.id.endsWith("/default"))
    return { label: "If", example: "the order’s total is over 100" };
  if (isTrigger) return { label: "Check for", example: "new entries in an RSS feed" };
  if (node.op === "forloopflow") return { label: "For each", example: "order that is still open" };
  if (node.op === "whileloopflow") return { label: "Repeat until", example: "there is no next page" };
  if (node.op === "rawscript") return { label: "Step", example: "Get the orders from our API" };
  if (["script", "flow", "pipeline", "tool"].includes(node.op))
    return { label: "Step", example: "Pass it the open orders" };
  return undefined;
}

/** Adds a part that is yet to be written, as one undo step. It returns the node whose instructions come first. */
export function plan(draft: Draft, graph: Graph, part: Part, at: StepPlace): Promise<string> {
  const language = graph.nodes.findLast(
    ({ language }) => language === "bun" || language === "python3",
  )?.language;
  return editWorkflow(draft, async (apply) => {
    const step = (at: StepPlace, kind: "rawscript" | "trigger" = "rawscript") =>
      apply({ add: { kind, at, language } });
    if (part === "step") return (await step(at)).node ?? "";
    if (part === "trigger") {
      const { node = "", files } = await step(at, "trigger");
      await apply({ set: [{ node, path: ["summary"] }] }); // the instructions will say more
      const { graph } = await lang.workflow_check({ files });
      await step({ parent: graph?.nodes.find(({ inputs }) => inputs[0]?.node === node)?.id ?? "", index: 0 });
      return node;
    }
    const { node = "" } = await apply({ add: { kind: part === "loop" ? "forloopflow" : "branchone", at } });
    if (part === "loop") await apply({ set: [{ node, path: ["value", "iterator", "expr"], value: '"[]"' }] });
    const parent = part === "loop" ? node : `${node}/0`;
    await step({ parent, index: 0 });
    return parent;
  });
}
