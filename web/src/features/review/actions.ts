import { useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { queryClient } from "@/api/queries";
import type { Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { codeOf, type Files, withCode } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { placementOf } from "../canvas/placement";
import { inTurn, recordTurn } from "../chat/queries";
import { advance } from "./progress";
import { type Drift, latestReview, nodesOf, type Proposal, useReview } from "./proposal";
import { useVerdict } from "./verdict";

/** Why a change cannot be accepted as it stands, if it cannot. */
function obstacle(review: Drift | Proposal): string | undefined {
  if (review.state === "drifted") return "The pipeline has changed since this was proposed.";
  if (review.newErrors.length > 0) return "The change adds an error, so it cannot be accepted.";
  if (review.ticked.length === 0 && nodesOf(review.whole).length > 0) return "No step is ticked.";
  return undefined;
}

/** The answers to a pending change, for every place that offers them. */
export function useDecision(draft: Draft, turn: Turn) {
  const { review } = useReview(draft);
  const verdict = useVerdict(draft, turn, async () => {
    const latest = await latestReview(draft, turn);
    if (latest.state === "drifted" || obstacle(latest)) throw new Error(obstacle(latest));
    // The new steps are stored where they were drawn, for every browser to show them there.
    const move = placementOf(draft.id).unpinned;
    const { files: after } = await lang.edit({ files: latest.version.files, move });
    return { before: latest.before, after };
  });
  return { review, ...verdict, blocked: review && obstacle(review) };
}

/** Lets previews run the code in a change. */
export function useApprove(turn: Turn) {
  return useMutation({
    mutationFn: () => unwrap(api.POST("/api/chats/{chat}/turns/{turn}/approve", inTurn(turn))),
    onSuccess(approved) {
      recordTurn(approved);
      // Every answer about the data so far was a refusal.
      queryClient.invalidateQueries();
    },
  });
}

/** Merges a change with the draft and takes it up for review. It resolves to false if the two conflict. */
export async function resume({ turn, base, ours, theirs, facts }: Drift): Promise<boolean> {
  const { files } = await lang.merge({ base, ours, theirs, facts });
  if (files) advance(turn, { change: { before: ours, after: files }, setAside: false });
  return files !== undefined;
}

/** Ticking a node brings what it needs; unticking one takes along what needs it. */
export function tick({ turn, whole, ticked, requires }: Proposal, id: string, isTicked: boolean) {
  const unticked = new Set(nodesOf(whole).filter((other) => !ticked.includes(other)));
  const untick = (node: string) => {
    if (unticked.has(node)) return;
    unticked.add(node);
    ticked.filter((other) => requires[other]?.includes(node)).forEach(untick);
  };
  if (isTicked) unticked.delete(id);
  else untick(id);
  advance(turn, { unticked: [...unticked] });
}

/** Changes the code of the ticked part, and keeps the rest of the proposal beside it. */
export async function amend({ turn, before, after, version }: Proposal, code: string) {
  let amended: Files | undefined = withCode(version.files, code);
  if (codeOf(version.files) !== codeOf(after)) {
    amended = (await lang.merge({ base: version.files, ours: amended, theirs: after })).files;
  }
  if (!amended) throw new Error("That fix clashes with a step that is not ticked. Tick the step first.");
  advance(turn, { change: { before, after: amended } });
}
