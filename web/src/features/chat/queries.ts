import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { api, baseUrl } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { Ask, Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { inPipeline } from "@/core/draft/open";
import { withDelta, withTurn } from "./transcript";

const inTurn = ({ pipeline, id }: Turn) => ({ params: { path: { pipeline, turn: id } } });

export const turnsQuery = (pipeline: string) =>
  queryOptions({
    queryKey: ["turns", pipeline],
    async queryFn(): Promise<Turn[]> {
      const { turns } = await unwrap(api.GET("/api/pipelines/{pipeline}/turns", inPipeline(pipeline)));
      const heardMeanwhile = queryClient.getQueryData<Turn[]>(["turns", pipeline]) ?? [];
      return heardMeanwhile.reduce(withTurn, turns);
    },
    // Events may have filled the cache with part of a chat that was not open.
    refetchOnMount: "always",
  });

export function recordTurn(turn: Turn) {
  queryClient.setQueryData(turnsQuery(turn.pipeline).queryKey, (turns = []) => withTurn(turns, turn));
}

onEvent("turn", recordTurn);
onEvent("turn_delta", (delta) => {
  queryClient.setQueryData(turnsQuery(delta.pipeline).queryKey, (turns) => turns && withDelta(turns, delta));
});

export function usePendingTurn(pipeline: string): Turn | undefined {
  return useQuery({
    ...turnsQuery(pipeline),
    select: (turns) => turns.findLast(({ state }) => state === "pending"),
  }).data;
}

export const sentQuery = (turn: Turn) =>
  queryOptions({
    queryKey: ["sent", turn.id],
    queryFn: () => unwrap(api.GET("/api/pipelines/{pipeline}/turns/{turn}/requests", inTurn(turn))),
  });

/** Where the pictures that were attached to a turn are kept. */
export function imageUrls({ pipeline, id, images = 0 }: Turn): string[] {
  return Array.from(
    { length: images },
    (_, n) => `${baseUrl}api/pipelines/${pipeline}/turns/${id}/images/${n}`,
  );
}

export function useAsk(draft: Draft) {
  return useMutation({
    async mutationFn(body: Ask) {
      // The copilot reads the saved pipeline, which must be the one on screen.
      await draft.save();
      return unwrap(api.POST("/api/pipelines/{pipeline}/turns", { ...inPipeline(draft.id), body }));
    },
    onSuccess: recordTurn,
  });
}

export function useStopTurn() {
  return useMutation({
    mutationFn: (turn: Turn) => unwrap(api.POST("/api/pipelines/{pipeline}/turns/{turn}/stop", inTurn(turn))),
    onSuccess: recordTurn,
  });
}
