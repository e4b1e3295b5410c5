import { skipToken, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { queryClient } from "@/api/queries";
import type { Run } from "@/api/schema";
import { codeOf, type Files } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { staleSteps } from "../canvas/stale";
import type { Findings } from "../canvas/steps";
import { lastRunQuery } from "../results/runs";
import { useEditor } from "./context";

async function filesThatRan({ item: pipeline, version }: Run) {
  const params = { path: { pipeline, version } };
  const ran = await queryClient.fetchQuery({
    queryKey: ["version", pipeline, version],
    queryFn: () => unwrap(api.GET("/api/pipelines/{pipeline}/versions/{version}", { params })),
  });
  return ran.files;
}

/** How the draft's steps stand with its last run: in it, or changed since. */
export function useActivity(): Findings["activity"] {
  const { open, version, editable } = useEditor();
  const { data: run } = useQuery(lastRunQuery(open.draft.id));
  const draft = editable ? version : undefined;

  async function findStale(last: Run, after: Files) {
    const before = await filesThatRan(last);
    if (codeOf(before) === codeOf(after)) return [];
    const { graph, diff } = await lang.diff({ before, after });
    return staleSteps(graph, diff);
  }
  const { data: stale } = useQuery({
    queryKey: ["stale steps", run?.id, draft && codeOf(draft.files)],
    queryFn: run && draft ? () => findStale(run, draft.files) : skipToken,
    // The marks hold from one edit to the next, but not into a new run.
    placeholderData: (earlier, query) => (query?.queryKey[1] === run?.id ? earlier : undefined),
    gcTime: 0,
  });

  const running = run?.status === "running";
  return useMemo(() => {
    if (!draft) return undefined;
    return Object.fromEntries([
      ...(running ? draft.graph.nodes.map(({ id }) => [id, "running"]) : []),
      ...(stale ?? []).map((id) => [id, "stale"]),
    ]);
  }, [draft, running, stale]);
}
