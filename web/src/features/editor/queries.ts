import { queryOptions, useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import type { Draft } from "@/core/draft/draft";
import { getPipeline, inPipeline, openPipeline, openPipelines } from "@/core/draft/open";

/** Opens a pipeline, and brings it up to date each time that it is fetched again. */
export const openPipelineQuery = (id: string) =>
  queryOptions({
    queryKey: ["open pipeline", id],
    queryFn: async () => openPipeline(await getPipeline(id)),
    staleTime: 0,
    refetchOnWindowFocus: false,
    structuralSharing: false,
  });

onEvent("pipeline", ({ id, version }) => {
  const draft = openPipelines.get(id)?.draft;
  // A fetch that fails is made up for when the connection returns.
  if (draft && version > draft.state.item.version) getPipeline(id).then(openPipeline, () => {});
});

export function useHistory(draft: Draft) {
  return useMutation({
    // Presses in quick succession take their turns.
    scope: { id: `history ${draft.id}` },
    async mutationFn(direction: "undo" | "redo") {
      await draft.save();
      if (!draft.state.item[`can_${direction}`]) return;
      draft.receive(await unwrap(api.POST(`/api/pipelines/{pipeline}/${direction}`, inPipeline(draft.id))));
    },
  });
}
