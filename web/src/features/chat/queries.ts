import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { create } from "zustand";
import { api, apiUrl } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient, refresh } from "@/api/queries";
import type { Ask, Turn, TurnDelta } from "@/api/schema";
import { withDelta, withTurn } from "./transcript";

export const inChat = (chat: string) => ({ params: { path: { chat } } });

export const inTurn = ({ chat, id }: Turn) => ({ params: { path: { chat, turn: id } } });

export const turnsQuery = (chat: string) =>
  queryOptions({
    queryKey: ["turns", chat],
    async queryFn(): Promise<Turn[]> {
      const cached = () => queryClient.getQueryData<Turn[]>(["turns", chat]) ?? [];
      // What was heard earlier is older than the answer, and after a restart it is wrong.
      const earlier = cached();
      const deltas: TurnDelta[] = [];
      const fetching = new AbortController();
      onEvent("turn_delta", (delta) => deltas.push(delta), fetching.signal);
      const fetched = unwrap(api.GET("/api/chats/{chat}/turns", inChat(chat)));
      const { turns } = await fetched.finally(() => fetching.abort());
      const heardMeanwhile = cached().filter((turn) => !earlier.includes(turn));
      return deltas.reduce(withDelta, heardMeanwhile.reduce(withTurn, turns));
    },
    // Events may have filled the cache with part of a chat that was not open.
    refetchOnMount: "always",
  });

export function recordTurn(turn: Turn) {
  queryClient.setQueryData(turnsQuery(turn.chat).queryKey, (turns = []) => withTurn(turns, turn));
}

/** The turns that this tab has started or let go on, each with the place of its first call since. */
export const useOwnTurns = create<Record<string, number>>(() => ({}));

export function recordOwnTurn(turn: Turn, firstCall = 0) {
  recordTurn(turn);
  useOwnTurns.setState({ [turn.id]: firstCall });
}

onEvent("turn", recordTurn);
onEvent("chat_changed", ({ chat, list }) => refresh({ queryKey: ["chat", chat, list] }));
onEvent("turn_delta", (delta) => {
  queryClient.setQueryData(turnsQuery(delta.chat).queryKey, (turns) => turns && withDelta(turns, delta));
});

export function usePendingTurn(chat: string): Turn | undefined {
  return useQuery({
    ...turnsQuery(chat),
    select: (turns) => turns.findLast(({ state }) => state === "pending"),
  }).data;
}

export function useLastTurn(chat: string): Turn | undefined {
  return useQuery({ ...turnsQuery(chat), select: (turns) => turns.at(-1) }).data;
}

export function useTurn(chat: string, id: string | undefined): Turn | undefined {
  return useQuery({ ...turnsQuery(chat), select: (turns) => turns.find((turn) => turn.id === id) }).data;
}

export const sentQuery = (turn: Turn) =>
  queryOptions({
    queryKey: ["sent", turn.id],
    queryFn: () => unwrap(api.GET("/api/chats/{chat}/turns/{turn}/requests", inTurn(turn))),
  });

/** Where the pictures that were attached to a turn are kept. */
export function imageUrls({ chat, id, images = 0 }: Turn): string[] {
  return Array.from({ length: images }, (_, n) => apiUrl(`chats/${chat}/turns/${id}/images/${n}`));
}

/** Where a message goes: an open item's draft, or any chat by its id. */
interface Addressee {
  id: string;
  save?(): Promise<void>;
}

export async function startTurn(to: Addressee, body: Ask): Promise<Turn> {
  // The copilot reads the saved item, which must be the one on screen.
  await to.save?.();
  const turn = await unwrap(api.POST("/api/chats/{chat}/turns", { ...inChat(to.id), body }));
  recordOwnTurn(turn);
  return turn;
}

export function useAsk(to: Addressee, meta?: { inline: boolean }) {
  return useMutation({ meta, mutationFn: (body: Ask) => startTurn(to, body) });
}

export async function stopTurn(turn: Turn): Promise<Turn> {
  const stopped = await unwrap(api.POST("/api/chats/{chat}/turns/{turn}/stop", inTurn(turn)));
  recordTurn(stopped);
  return stopped;
}

export function useStopTurn() {
  return useMutation({ mutationFn: stopTurn });
}
