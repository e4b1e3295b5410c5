import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { SuggestionRequest } from "@/api/schema";
import { inPipeline } from "@/core/draft/open";
import { hasServer } from "@/core/host";
import { useEditor } from "../editor/context";
import { useCopilotPreferences } from "../settings/preferences";
import { modelQuery } from "../settings/queries";

/** Someone who only passes by asks nothing of a model. In milliseconds, like the next. */
const dwell = 400;
const retryDegraded = 30_000;

export type Added = ReturnType<typeof useAdded>;

/**
 * What a model adds to the local suggestions. An answer is kept for as long as `basis`, the content that
 * it rests on, stays the same. The request is dropped when the caller goes, or no longer wants it.
 */
export function useAdded(request: Omit<SuggestionRequest, "files">, basis: unknown, wanted = true) {
  const { draft } = useEditor().open;
  const { data: settings } = useQuery({ ...modelQuery, enabled: hasServer });
  const available = wanted && Boolean(settings?.configured);
  const { preferences, change } = useCopilotPreferences(available);
  const enabled = available && Boolean(preferences?.suggest);
  const { data, error, isFetching } = useQuery({
    queryKey: ["suggestions", enabled, draft.id, settings?.small ?? settings?.active?.id, request, basis],
    async queryFn({ signal }) {
      await new Promise((resolve) => setTimeout(resolve, dwell));
      signal.throwIfAborted();
      const body = { ...request, files: draft.state.files };
      return unwrap(
        api.POST("/api/pipelines/{pipeline}/suggestions", { ...inPipeline(draft.id), body, signal }),
      );
    },
    enabled,
    staleTime: ({ state }) => (state.data?.degraded ? retryDegraded : Number.POSITIVE_INFINITY),
    refetchOnWindowFocus: false,
  });
  return {
    ...data?.added,
    model: data?.model,
    degraded: data?.degraded ?? error?.message,
    asking: isFetching,
    switchedOff: available && preferences?.suggest === false,
    switchTo: (suggest: boolean) => change({ suggest }),
  };
}
