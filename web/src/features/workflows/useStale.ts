import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { queryClient } from "@/api/queries";
import type { Files } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { useSettled } from "@/core/useSettled";
import { runFilesQuery } from "../runs/queries";

const typingPause = 500;

/** The steps that have been changed or moved since a run. */
export function useStale(run: string | undefined, files: Files): string[] | undefined {
  const after = useSettled(files, typingPause);
  return useQuery({
    queryKey: ["stale steps", run, after],
    async queryFn() {
      const { files: before } = await queryClient.fetchQuery(runFilesQuery(run ?? ""));
      return (await lang.workflow_diff({ before, after })).diff.steps.map(({ id }) => id);
    },
    enabled: run !== undefined && after === files,
    placeholderData: keepPreviousData,
    gcTime: 0,
  }).data;
}
