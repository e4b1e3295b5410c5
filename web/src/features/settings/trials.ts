import { EventSourceParserStream } from "eventsource-parser/stream";
import { create } from "zustand";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Score } from "@/api/schema";

interface Trial {
  kind?: TaskKind;
  score?: Score;
  error?: string;
  /** Set while it runs. */
  stop?: () => void;
}

/** Each model's latest test, which goes on while the settings are closed. */
export const useTrials = create<Record<string, Trial | undefined>>(() => ({}));

export const taskKinds = { pipeline: "Pipelines", script: "Scripts", workflow: "Workflows" };
export type TaskKind = keyof typeof taskKinds;

export async function startTrial(model: string, kind: TaskKind) {
  const tell = (news: Trial) => useTrials.setState((all) => ({ [model]: { ...all[model], ...news } }));
  const running = new AbortController();
  tell({ kind, score: undefined, error: undefined, stop: () => running.abort() });
  try {
    const body = await unwrap(
      api.POST("/api/model/eval", {
        params: { query: { model, kind: [kind] } },
        parseAs: "stream",
        signal: running.signal,
      }),
    );
    await body
      ?.pipeThrough(new TextDecoderStream() as ReadableWritablePair<string, Uint8Array>)
      .pipeThrough(new EventSourceParserStream())
      .pipeTo(
        new WritableStream({
          write({ event, data }) {
            if (event === "score") tell({ score: JSON.parse(data) });
            if (event === "error") tell({ error: JSON.parse(data).detail });
          },
        }),
      );
  } catch (error) {
    if (!running.signal.aborted) tell({ error: (error as Error).message });
  }
  tell({ stop: undefined });
}
