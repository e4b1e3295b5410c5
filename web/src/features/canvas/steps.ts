import type { Diagnostic, Graph, Node, NodeDiff, PaletteEntry } from "@/api/schema";
import { titleOf } from "./looks";

/** A step as the canvas draws it. It holds nothing that an edit to another step's code would change for nothing. */
export type Step = Pick<Node, "id" | "op" | "gist" | "description" | "status" | "position"> & {
  title: string;
  name: string;
  /** Its operation, in plain words. */
  opTitle: string;
  /** A step that takes any number of inputs ends with a spare one. */
  inputs: { label: string; from?: string; isSpare?: boolean }[];
  outputs: { label: string; isUsed: boolean; rows?: number }[];
  /** How many there are, if that is known. */
  columns?: number;
  isResult: boolean;
  change?: NodeDiff["kind"];
  activity?: Activity;
  /** What is wrong with it or missing from it, or why a run failed here. */
  problem?: string;
  /** A doubt about its code or its data. */
  warning?: string;
};

export interface Link {
  id: string;
  from: string;
  port: number;
  to: string;
  slot: number;
  change?: "added" | "removed";
}

export interface Drawing {
  steps: Step[];
  links: Link[];
}

/** How a step stands with the last run. */
export type Activity = "running" | "stale" | "failed";

/** What a host that can run the pipeline knows about it. */
export interface Findings {
  rowsOf?(node: string, port: number): number | undefined;
  activity?: Record<string, Activity | undefined>;
  failure?: Pick<Diagnostic, "node" | "message">;
  warnings?: Pick<Diagnostic, "node" | "message">[];
}

interface Checked {
  graph: Graph;
  diagnostics: Diagnostic[];
  review?: { diff: { steps: NodeDiff[] } };
}

/** Lays a diff and the findings over a graph. Removed steps and links stay in the drawing, marked. */
export function draw(
  { graph, diagnostics, review }: Checked,
  findings: Findings,
  palette: PaletteEntry[],
): Drawing {
  const changes = review?.diff.steps ?? [];
  // Of two ways to write one operation, the common one comes first.
  const opTitles = new Map(palette.toReversed().map(({ node_op, title }) => [node_op, title]));
  const { rowsOf, activity, failure, warnings = [] } = findings;
  const changeOf = new Map(changes.map((change) => [change.id, change]));
  const removed = changes.flatMap(({ before, after }) => (before && !after ? [before] : []));
  const nodes = new Map([...graph.nodes, ...removed].map((node) => [node.id, node]));

  const linksInto = (node: Node | undefined) =>
    new Map(
      node?.inputs.flatMap(({ node: from, port }, slot) => {
        const id = `${from}.${port}-${node.id}.${slot}`;
        return nodes.has(from) ? [[id, { id, from, port, to: node.id, slot }]] : [];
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

  const used = new Set(links.map(({ from, port }) => `${from}.${port}`));
  const problems = firstMessages(diagnostics.filter(({ severity }) => severity !== "warning"));
  const doubts = firstMessages([
    ...warnings,
    ...diagnostics.filter(({ severity }) => severity === "warning"),
  ]);
  const steps = [...nodes.values()].map((node): Step => {
    const { id, op, gist, description, status, position, outputs } = node;
    const failed = failure?.node === id;
    return {
      ...{ id, op, gist, description, status, position },
      title: titleOf(node),
      name: outputs[0]?.name ?? "",
      opTitle: opTitles.get(op) ?? op,
      inputs: inputsOf(node),
      outputs: outputs.map(({ name }, port) => ({
        label: name || `output ${port + 1}`,
        isUsed: used.has(`${id}.${port}`),
        rows: rowsOf?.(id, port),
      })),
      columns: outputs[0]?.open ? undefined : outputs[0]?.columns.length,
      isResult: graph.result?.node === id,
      change: changeOf.get(id)?.kind,
      activity: failed ? "failed" : activity?.[id],
      problem: failed ? failure.message : problems.get(id),
      warning: doubts.get(id),
    };
  });
  return { steps, links };
}

function inputsOf({ inputs, slots, variadic }: Node): Step["inputs"] {
  const given = inputs.map(({ node }, slot) => ({
    label: slots?.[slot] || "input",
    from: node || undefined,
  }));
  return variadic ? [...given, { label: "another", isSpare: true }] : given;
}

function firstMessages(found: Pick<Diagnostic, "node" | "message">[]) {
  return new Map(found.toReversed().map(({ node, message }) => [node, message]));
}
