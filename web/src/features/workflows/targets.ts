import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { listItems } from "../items/queries";

export type TargetKind = "script" | "flow" | "pipeline" | "tool";

/** Something in the workspace that a step can run. */
interface Target {
  kind: TargetKind;
  name: string;
  detail?: string;
}

const mostListed = 2000;

async function listDeployed(): Promise<Target[]> {
  const targets: Target[] = [];
  let cursor: string | undefined;
  do {
    const { items, next } = await listItems({
      kind: ["script", "workflow", "pipeline"],
      deployed: true,
      limit: 1000,
      cursor,
    });
    for (const { kind, path, summary } of items)
      targets.push({
        kind: kind === "workflow" ? "flow" : (kind as TargetKind),
        name: path,
        detail: summary,
      });
    cursor = next;
  } while (cursor && targets.length < mostListed);
  return targets;
}

async function listTools(): Promise<Target[]> {
  const { tools } = await unwrap(api.GET("/api/tools"));
  return tools.map(({ name, description }) => ({ kind: "tool", name, detail: description }));
}

/** The deployed scripts, workflows and pipelines, and the plugins' tools. */
export function useTargets(): Target[] {
  const { data: items = [] } = useQuery({ queryKey: ["step targets"], queryFn: listDeployed, staleTime: 0 });
  const { data: tools = [] } = useQuery({ queryKey: ["step tools"], queryFn: listTools, staleTime: 0 });
  return [...items, ...tools];
}
