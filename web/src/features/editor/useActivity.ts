import { useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Findings } from "../canvas/steps";
import { lastRunQuery } from "../results/runs";
import { useStaleness } from "../results/staleness";
import { useEditor } from "./context";

/** How the draft's steps stand with its last run: in it, or changed since. */
export function useActivity(): Findings["activity"] {
  const { open, version, editable } = useEditor();
  const { data: run } = useQuery(lastRunQuery(open.draft.id));
  const draft = editable ? version : undefined;
  const stale = useStaleness(run)?.steps;

  const running = run?.status === "running";
  return useMemo(() => {
    if (!draft) return undefined;
    return Object.fromEntries([
      ...(running ? draft.graph.nodes.map(({ id }) => [id, "running"]) : []),
      ...(stale ?? []).map((id) => [id, "stale"]),
    ]);
  }, [draft, running, stale]);
}
