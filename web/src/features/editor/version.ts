import { useEffect, useMemo } from "react";
import { useStore } from "zustand";
import { onEvent } from "@/api/events";
import type { Diagnostic, Diff, Graph, Parameter } from "@/api/schema";
import type { Files } from "@/core/draft/files";
import type { OpenPipeline } from "@/core/draft/open";

/** A version of the pipeline, checked and ready to show: the draft, or a proposed change. */
export interface Version {
  files: Files;
  /** If the files do not parse, this is the graph of the last ones that did. */
  graph: Graph;
  parses: boolean;
  diagnostics: Diagnostic[];
  params: Parameter[];
  /** The Spark resource that it runs on, if it names one. */
  engine?: string;
  /** What a proposal changes, and the files that it starts from. */
  review?: { diff: Diff; before: Files };
}

export function useDraftVersion(open: OpenPipeline): Version | undefined {
  const { draft, checker } = open;
  const { checked, graph } = useStore(open.checker.store);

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
