import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { api, apiUrl } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { Ask, Turn, TurnDelta } from "@/api/schema";
import { inPipeline } from "@/core/draft/open";
import { withDelta, withTurn } from "./transcript";

export const inTurn = ({ pipeline, id }: Turn) => ({ params: { path: { pipeline, turn: id } } });

export const turnsQuery = (pipeline: string) =>
  queryOptions({
    queryKey: ["turns", pipeline],
    async queryFn(): Promise<Turn[]> {
      const deltas: TurnDelta[] = [];
      const fetching = new AbortController();
      onEvent("turn_delta", (delta) => deltas.push(delta), fetching.signal);
      const fetched = unwrap(api.GET("/api/pipelines/{pipeline}/turns", inPipeline(pipeline)));
      const { turns } = await fetched.finally(() => fetching.abort());
      const heardMeanwhile = queryClient.getQueryData<Turn[]>(["turns", pipeline]) ?? [];
      return deltas.reduce(withDelta, heardMeanwhile.reduce(withTurn, turns));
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

export function useLastTurn(pipeline: string): Turn | undefined {
  return useQuery({ ...turnsQuery(pipeline), select: (turns) => turns.at(-1) }).data;
}

export function useTurn(pipeline: string, id: string | undefined): Turn | undefined {
  return useQuery({ ...turnsQuery(pipeline), select: (turns) => turns.find((turn) => turn.id === id) }).data;
}

export const sentQuery = (turn: Turn) =>
  queryOptions({
    queryKey: ["sent", turn.id],
    queryFn: () => unwrap(api.GET("/api/pipelines/{pipeline}/turns/{turn}/requests", inTurn(turn))),
  });

/** Where the pictures that were attached to a turn are kept. */
export function imageUrls({ pipeline, id, images = 0 }: Turn): string[] {
  return Array.from({ length: images }, (_, n) => apiUrl(`pipelines/${pipeline}/turns/${id}/images/${n}`));
}

/** Where a message goes: an open item's draft, or any chat by its id. */
interface Addressee {
  id: string;
  save?(): Promise<void>;
}

export async function startTurn(to: Addressee, body: Ask): Promise<Turn> {
  // The copilot reads the saved item, which must be the one on screen.
  await to.save?.();
  const turn = await unwrap(api.POST("/api/pipelines/{pipeline}/turns", { ...inPipeline(to.id), body }));
  recordTurn(turn);
  return turn;
}

export function useAsk(to: Addressee, meta?: { inline: boolean }) {
  return useMutation({ meta, mutationFn: (body: Ask) => startTurn(to, body) });
}

export async function stopTurn(turn: Turn): Promise<Turn> {
  const stopped = await unwrap(api.POST("/api/pipelines/{pipeline}/turns/{turn}/stop", inTurn(turn)));
  recordTurn(stopped);
  return stopped;
}

export function useStopTurn() {
  return useMutation({ mutationFn: stopTurn });
}
