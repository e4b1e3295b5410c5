import type { Diagnostic, Graph, Node, NodeDiff } from "@/api/schema";

/** A step as the canvas draws it. */
export type Step = {
  /** Without its span, which every edit above the step would change. */
  node: Omit<Node, "span">;
  change?: NodeDiff["kind"];
  /** What is wrong with it: a finding of the checker, or why a run failed here. */
  problem?: string;
  runFailed: boolean;
  isResult: boolean;
};

export interface Link {
  id: string;
  from: string;
  to: string;
  /** Names the output, where a step has several. */
  label?: string;
  change?: "added" | "removed";
}

export interface Drawing {
  steps: Step[];
  links: Link[];
}

interface Findings {
  changes: NodeDiff[];
  diagnostics: Diagnostic[];
  failure?: { node?: string; message: string };
}

/** Lays a diff and the findings over a graph. Removed steps and links stay in the drawing, marked. */
export function draw(graph: Graph, { changes, diagnostics, failure }: Findings): Drawing {
  const changeOf = new Map(changes.map((change) => [change.id, change]));
  const removed = changes.flatMap(({ before, after }) => (before && !after ? [before] : []));
  const nodes = new Map([...graph.nodes, ...removed].map((node) => [node.id, node]));
  const blocking = diagnostics.filter(({ severity }) => severity !== "warning");

  const steps = [...nodes.values()].map(({ span: _, ...node }): Step => {
    const runFailed = failure?.node === node.id;
    return {
      node,
      change: changeOf.get(node.id)?.kind,
      problem: runFailed ? failure.message : blocking.find((found) => found.node === node.id)?.message,
      runFailed,
      isResult: graph.result?.node === node.id,
    };
  });

  const linksInto = (node: Node | undefined) =>
    new Map(
      node?.inputs.flatMap(({ node: from, port }) => {
        const outputs = nodes.get(from)?.outputs;
        if (!outputs) return [];
        const id = `${from}.${port}-${node.id}`;
        return [[id, { id, from, to: node.id, label: outputs.length > 1 ? outputs[port]?.name : undefined }]];
      }),
    );

  const links = [...nodes.values()].flatMap((node): Link[] => {
    const change = changeOf.get(node.id);
    if (!change) return [...linksInto(node).values()];
    const [before, after] = [linksInto(change.before), linksInto(change.after)];
    return [...new Map([...before, ...after]).values()].map((link) => {
      if (!after.has(link.id)) return { ...link, change: "removed" };
      return before.has(link.id) ? link : { ...link, change: "added" };
    });
  });
  return { steps, links };
}
