import { useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Ask, Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { imageUrls, inTurn, recordOwnTurn, recordTurn, startTurn, stopTurn } from "./queries";
import { uploadPicture } from "./uploadPicture";

/** Ends a turn, and leaves nothing of it: neither its edits nor its proposal. The user's own edits stay. */
async function takeBack(draft: Draft | undefined, turn: Turn) {
  const { revertible, state } = await stopTurn(turn);
  if (revertible) {
    await draft?.save();
    const reverted = await unwrap(api.POST("/api/chats/{chat}/turns/{turn}/revert", inTurn(turn)));
    recordTurn(reverted.turn);
    draft?.receive(reverted.item);
  } else if (state === "pending") {
    const request = { ...inTurn(turn), body: {} };
    recordTurn(await unwrap(api.POST("/api/chats/{chat}/turns/{turn}/dismiss", request)));
  }
}

export function useTakeBack(draft: Draft | undefined) {
  return useMutation({ mutationFn: (turn: Turn) => takeBack(draft, turn) });
}

export function useResume(draft: Draft | undefined) {
  return useMutation({
    async mutationFn(turn: Turn) {
      await draft?.save();
      recordOwnTurn(
        await unwrap(api.POST("/api/chats/{chat}/turns/{turn}/resume", inTurn(turn))),
        turn.calls?.length,
      );
    },
  });
}

async function askAgain(draft: Draft | undefined, turn: Turn, changes?: Ask) {
  const { request, steps, fix_run, shared_error, routing, lineage, context, place } = turn;
  return startTurn(draft ?? { id: turn.chat }, {
    request,
    steps,
    fix_run,
    context,
    place,
    mode: (routing?.asked ?? turn.mode) as Ask["mode"],
    share_error: Boolean(shared_error),
    runs: lineage?.runs.length,
    images: await Promise.all(
      imageUrls(turn).map(async (url) => uploadPicture(await (await fetch(url)).blob(), "")),
    ),
    ...changes,
  });
}

/** Sends a turn's request once more, as it was or with changes. */
export function useAskAgain(draft: Draft | undefined, turn: Turn) {
  return useMutation({ mutationFn: (changes: Ask) => askAgain(draft, turn, changes) });
}

/** Undoes Auto's switch to the agent, and has the message answered in words. */
export function useAnswerInstead(draft: Draft | undefined, turn: Turn) {
  return useMutation({
    async mutationFn() {
      await takeBack(draft, turn);
      return askAgain(draft, turn, { mode: "chat" });
    },
  });
}
