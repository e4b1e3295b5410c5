import { queryOptions } from "@tanstack/react-query";
import { getItem } from "@/core/draft/drafts";
import { openPipeline } from "@/core/draft/open";

/** Opens a pipeline, and brings it up to date each time that it is fetched again. */
export const openPipelineQuery = (id: string) =>
  queryOptions({
    queryKey: ["open pipeline", id],
    queryFn: async () => openPipeline(await getItem(id)),
    staleTime: 0,
    refetchOnWindowFocus: false,
    structuralSharing: false,
  });
