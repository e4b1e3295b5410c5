import { keepPreviousData, skipToken, useQuery } from "@tanstack/react-query";
import { useStore } from "zustand";
import type { Diff, Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import type { Files } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { usePendingTurn } from "../chat/queries";
import { useProgress } from "../review/progress";

/** A pending change to a workflow, on top of the draft as it is on screen. */
interface Proposal {
  turn: Turn;
  sides: { base: Files; ours: Files; theirs: Files };
  /** Is missing if the change conflicts with an edit made since. */
  merged?: { files: Files; diff: Diff };
}

async function propose(turn: Turn, ours: Files): Promise<Proposal> {
  const { before: base = {}, after: theirs = {} } = turn.change?.items[0] ?? {};
  const sides = { base, ours, theirs };
  const { files } = await lang.workflow_merge(sides);
  const merged = files && { files, diff: (await lang.workflow_diff({ before: ours, after: files })).diff };
  return { turn, sides, merged };
}

export function useProposal(draft: Draft) {
  const pending = usePendingTurn(draft.id);
  // A change to one step's code is reviewed in that step's editor.
  const turn = pending?.place ? undefined : pending;
  const files = useStore(draft.store, (state) => turn && state.files);
  const { data, error } = useQuery({
    queryKey: ["workflow proposal", turn?.id, files],
    queryFn: turn && files ? () => propose(turn, files) : skipToken,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const proposal = turn && data?.turn.id === turn.id ? data : undefined;
  const { setAside } = useProgress(turn);
  return { turn, proposal, error, setAside, shown: setAside ? undefined : proposal?.merged };
}
