import { useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Acceptance, Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { inTurn, recordTurn } from "../chat/queries";

/** Accepts or rejects a pending change to any item. The server merges it with the draft, unless `part` says what to take. */
export function useVerdict(draft: Draft, turn: Turn, part?: () => Promise<Acceptance>) {
  const accept = useMutation({
    async mutationFn() {
      await draft.save();
      const body = (await part?.()) ?? {};
      return unwrap(api.POST("/api/chats/{chat}/turns/{turn}/accept", { ...inTurn(turn), body }));
    },
    onSuccess(accepted) {
      draft.receive(accepted.item);
      recordTurn(accepted.turn);
    },
  });
  const reject = useMutation({
    mutationFn: (note?: string) =>
      unwrap(api.POST("/api/chats/{chat}/turns/{turn}/dismiss", { ...inTurn(turn), body: { note } })),
    onSuccess: recordTurn,
  });
  return {
    accept: () => accept.mutate(),
    reject: (note?: string) => reject.mutate(note),
    accepting: accept.isPending,
    rejecting: reject.isPending,
  };
}
