import { useEffect, useEffectEvent, useMemo, useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import type { RowCount, Subject } from "@/api/schema";
import { codeOf } from "@/core/draft/files";
import { inPipeline } from "@/core/draft/open";
import { useEditor } from "../editor/context";

/** The rows of a step's output: undefined until they are counted, and for a step that cannot run. */
type RowCounts = (node: string, port: number) => number | undefined;

/** Longer than a preview's pause, so that the preview goes first. */
const editingPause = 400;

/** The row counts of the version on show. They arrive one by one, and the next edit stops the counting. */
export function useRowCounts(): RowCounts {
  const { open, version, inputs } = useEditor();
  const [counts, setCounts] = useState<ReadonlyMap<string, number>>(new Map());
  const question = version?.parses
    ? JSON.stringify([codeOf(version.files), version.graph.nodes.map(({ id }) => id), inputs])
    : undefined;

  const count = useEffectEvent(async (signal: AbortSignal) => {
    // The old counts stay until the first answer, which holds all that the edit left as it was.
    const found = new Map<string, number>();
    try {
      for await (const batch of countRows(open.draft.id, { files: version?.files, inputs }, signal)) {
        for (const { node, port, rows, failed } of batch) {
          if (failed) found.delete(`${node} ${port}`);
          else found.set(`${node} ${port}`, rows);
        }
        setCounts(new Map(found));
      }
    } catch {
      // The preview says what is wrong; here a count is simply missing.
    }
    if (!signal.aborted) setCounts(found);
  });

  useEffect(() => {
    if (!question) return;
    const asking = new AbortController();
    let counting = new AbortController();
    const start = () => {
      counting.abort();
      counting = new AbortController();
      count(counting.signal);
    };
    const timer = setTimeout(start, editingPause);
    onEvent("files", start, asking.signal);
    onEvent("connected", start, asking.signal);
    return () => {
      clearTimeout(timer);
      asking.abort();
      counting.abort();
    };
  }, [question]);

  return useMemo(() => (node, port) => counts.get(`${node} ${port}`), [counts]);
}

async function* countRows(pipeline: string, body: Subject, signal: AbortSignal) {
  const stream = await unwrap(
    api.POST("/api/pipelines/{pipeline}/counts", {
      ...inPipeline(pipeline),
      body,
      signal,
      parseAs: "stream",
    }),
  );
  const reader = stream?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    const lines = (unfinished + part.value).split("\n");
    unfinished = lines.pop() ?? "";
    yield lines.map((line): RowCount => JSON.parse(line));
  }
}
