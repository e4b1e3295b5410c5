import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import { codeOf } from "@/core/draft/files";
import { inPipeline } from "@/core/draft/open";
import { useEditor } from "../editor/context";
import type { Proposal } from "./proposal";

onEvent("files", () => queryClient.invalidateQueries({ queryKey: ["effect"] }));

/** What the ticked part of a proposal does to the data, with the rows of one step or of the result. */
export function useDataEffect({ turn, before, version: { files: after } }: Proposal, step?: string) {
  const { inputs } = useEditor();
  return useQuery({
    queryKey: ["effect", turn.id, codeOf(before), codeOf(after), inputs, step],
    queryFn({ signal }) {
      const body = { before, after, inputs, step };
      return unwrap(
        api.POST("/api/pipelines/{pipeline}/effect", { ...inPipeline(turn.pipeline), body, signal }),
      );
    },
  });
}
