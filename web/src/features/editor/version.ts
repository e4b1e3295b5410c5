import { queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import { useStore } from "zustand";
import { onEvent } from "@/api/events";
import type { Diagnostic, Diff, Graph, Parameter, Turn } from "@/api/schema";
import type { Files } from "@/core/draft/files";
import type { OpenPipeline } from "@/core/draft/open";
import { lang } from "@/core/lang/client";

/** A version of the pipeline, checked and ready to show: the draft, or a proposed change. */
export interface Version {
  files: Files;
  /** If the files do not parse, this is the graph of the last ones that did. */
  graph: Graph;
  parses: boolean;
  diagnostics: Diagnostic[];
  params: Parameter[];
  /** What a proposal changes, and the files that it starts from. */
  review?: { diff: Diff; before: Files };
}

export function useDraftVersion({ draft, checker }: OpenPipeline): Version | undefined {
  const { checked, graph } = useStore(checker.store);

  useEffect(() => {
    const showing = new AbortController();
    const refresh = () => checker.refreshFacts();
    refresh();
    onEvent("files", refresh, showing.signal);
    onEvent("connected", refresh, showing.signal);
    onEvent("facts", ({ id }) => id === draft.id && refresh(), showing.signal);
    return () => showing.abort();
  }, [draft, checker]);

  return useMemo(() => checked && graph && { ...checked, graph }, [checked, graph]);
}

const proposalQuery = (turn: Turn | undefined) =>
  queryOptions({
    queryKey: ["proposal", turn?.id],
    queryFn: turn ? () => describeProposal(turn) : skipToken,
  });

async function describeProposal({ change, facts }: Turn): Promise<Version> {
  const { before = {}, after = {} } = change?.items[0] ?? {};
  const [{ diff, graph }, checked] = await Promise.all([
    lang.diff({ before, after, facts }),
    lang.check({ files: after, facts }),
  ]);
  return { ...checked, files: after, graph, review: { diff, before } };
}

export function useProposedVersion(turn: Turn | undefined) {
  return useQuery(proposalQuery(turn));
}
