import { keepPreviousData, queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import { useStore } from "zustand";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { Diagnostic, DiffResponse, Item, Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { codeOf, type Files, withLayout } from "@/core/draft/files";
import { inPipeline, openPipelines } from "@/core/draft/open";
import { lang } from "@/core/lang/client";
import { usePendingTurn } from "../chat/queries";
import type { Version } from "../editor/version";
import { type Progress, progressOf, useProgress } from "./progress";

/** A pending change that the draft has moved away from. */
export interface Drift {
  state: "drifted";
  turn: Turn;
  base: Files;
  ours: Files;
  theirs: Files;
  facts: Item["facts"];
  /** What the draft did meanwhile. */
  summary: string;
}

/** A pending change, on top of the draft as it is on screen. */
export interface Proposal {
  state: "ready";
  turn: Turn;
  before: Files;
  /** The files and the diff of all of the change. */
  after: Files;
  whole: DiffResponse;
  ticked: string[];
  /** The nodes that each cannot be accepted without. */
  requires: Record<string, string[]>;
  /** What accepting the ticked part gives, and the errors that it adds. */
  version: Version;
  newErrors: Diagnostic[];
}

export const nodesOf = ({ diff }: DiffResponse) => [...diff.bindings, ...diff.steps].map(({ id }) => id);

const reviewQuery = (turn: Turn | undefined, files: Files, { change, unticked }: Progress) =>
  queryOptions({
    queryKey: ["review", turn?.id, turn && files, change, unticked],
    queryFn: turn ? () => review(turn, files, { change, unticked }) : skipToken,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

onEvent("files", () => queryClient.invalidateQueries({ queryKey: ["review"] }));

async function review(
  turn: Turn,
  ours: Files,
  { change, unticked = [] }: Progress,
): Promise<Drift | Proposal> {
  const { before: base = {}, after: theirs = {} } = change ?? turn.change?.items[0] ?? {};
  const known = { ...turn.facts, ...openPipelines.get(turn.pipeline)?.checker.facts };
  const merge = await lang.merge({ base, ours, theirs, facts: known, unless_drifted: true });
  if (merge.drifted || !merge.files) {
    return { state: "drifted", turn, base, ours, theirs, facts: known, summary: merge.drift.summary };
  }

  const [before, after] = [ours, merge.files];
  const all = await checkWithFacts(turn.pipeline, after, known);
  const whole = await lang.diff({ before, after, facts: all.facts });
  const nodes = nodesOf(whole).filter((id) => !unticked.includes(id));
  const pick = await lang.pick({ before, after, nodes, facts: all.facts });
  const isWhole = pick.nodes.length === nodesOf(whole).length;
  const { checked, facts } = isWhole ? all : await checkWithFacts(turn.pipeline, pick.files, all.facts);
  const files = withLayout(isWhole ? after : pick.files, checked.layout);
  const { diff, graph, new_errors } = isWhole ? whole : await lang.diff({ before, after: files, facts });
  const version = { ...checked, files, graph, review: { diff, before } };
  const { nodes: ticked, requires } = pick;
  return { state: "ready", turn, before, after, whole, ticked, requires, version, newErrors: new_errors };
}

/** A part of a change, or a merged one, may need facts that neither side did. */
async function checkWithFacts(pipeline: string, files: Files, known: Item["facts"]) {
  const checked = await lang.check({ files, facts: known });
  if (checked.needs.length === 0) return { checked, facts: known };
  const request = { ...inPipeline(pipeline), body: { text: codeOf(files) } };
  // Checking works without them, and the server checks again before it accepts.
  const found = await unwrap(api.POST("/api/pipelines/{pipeline}/facts", request)).catch(() => undefined);
  const facts = { ...known, ...found?.facts };
  return { checked: await lang.check({ files, facts }), facts };
}

/** The review as it stands at this moment, which the one on screen may trail. */
export function latestReview(draft: Draft, turn: Turn) {
  return queryClient.fetchQuery(reviewQuery(turn, draft.state.files, progressOf(turn)));
}

export function useReview(draft: Draft) {
  const turn = usePendingTurn(draft.id);
  const progress = useProgress(turn);
  const files = useStore(draft.store, (state) => (turn ? state.files : none));
  const { data, error } = useQuery(reviewQuery(turn, files, progress));
  return {
    turn,
    error,
    setAside: Boolean(progress.setAside),
    review: data?.turn.id === turn?.id ? data : undefined,
  };
}

const none: Files = {};

/** The version to show in the draft's place, while there is one. */
export function useProposedVersion(draft: Draft): Version | undefined {
  const { review, setAside } = useReview(draft);
  return review?.state === "ready" && !setAside ? review.version : undefined;
}
