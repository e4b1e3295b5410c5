import { skipToken, useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { queryClient } from "@/api/queries";
import type { Run } from "@/api/schema";
import { codeOf, type Files } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { useEditor } from "../editor/context";

async function filesThatRan({ item: pipeline, version }: Run) {
  const params = { path: { pipeline, version } };
  const ran = await queryClient.fetchQuery({
    queryKey: ["version", pipeline, version],
    queryFn: () => unwrap(api.GET("/api/pipelines/{pipeline}/versions/{version}", { params })),
  });
  return ran.files;
}

/** The draft's steps whose rows may no longer be those of a run, and whether a data file is a cause. */
export function useStaleness(run: Run | null | undefined) {
  const { open, version, editable } = useEditor();
  const draft = editable ? version : undefined;
  const { facts } = open.checker;
  const stamps = Object.values(facts).map(({ stamp }) => stamp);

  async function compare(last: Run, after: Files) {
    const before = await filesThatRan(last);
    const { stale, data_changed } = await lang.diff({ before, after, facts, stamps: last.stamps });
    return { steps: stale, dataChanged: Boolean(data_changed) };
  }
  return useQuery({
    queryKey: ["stale steps", run?.id, run?.status, draft && codeOf(draft.files), stamps],
    queryFn: run && draft ? () => compare(run, draft.files) : skipToken,
    // The marks hold from one edit to the next, but not into a new run.
    placeholderData: (earlier, query) => (query?.queryKey[1] === run?.id ? earlier : undefined),
    gcTime: 0,
  }).data;
}
