import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { Diagnostic, Fix } from "@/api/schema";
import { codeOf, withCode } from "@/core/draft/files";
import { inPipeline } from "@/core/draft/open";
import { useSettled } from "@/core/useSettled";
import { applyFix } from "../code/fix";
import { useEditor } from "../editor/context";
import { amend } from "./actions";
import { useReview } from "./proposal";

const typingPause = 400;
const noWarnings: Diagnostic[] = [];

onEvent("files", () => queryClient.invalidateQueries({ queryKey: ["warnings"] }));

/** The local checks of the version on show. While `outdated`, they are those of the code before. */
export function useChecks() {
  const { open, version, inputs } = useEditor();
  const latest = useMemo(() => ({ version, inputs }), [version, inputs]);
  const asked = useSettled(latest, typingPause);
  const files = asked.version?.files ?? {};
  const code = codeOf(files);
  const { data, error } = useQuery({
    queryKey: ["warnings", open.draft.id, code, asked.version?.graph.nodes.map(({ id }) => id), asked.inputs],
    async queryFn({ signal }) {
      const request = { ...inPipeline(open.draft.id), body: { files, inputs: asked.inputs }, signal };
      return { code, ...(await unwrap(api.POST("/api/pipelines/{pipeline}/warnings", request))) };
    },
    enabled: Boolean(asked.version?.parses),
    placeholderData: keepPreviousData,
  });
  return {
    warnings: data?.warnings ?? noWarnings,
    code: data?.code,
    outdated: data?.code !== codeOf(version?.files ?? {}),
    failure: error?.message ?? (data?.problem?.code === "unapproved" ? undefined : data?.problem?.message),
  };
}

/** What the data says about the steps on show. Each warning names its node. */
export function useWarnings(): Diagnostic[] {
  return useChecks().warnings;
}

/** Makes a fix to the code that it was found in: the proposal's during a review, and otherwise the draft's. */
export function useFix() {
  const { open, reviewing } = useEditor();
  const { review } = useReview(open.draft);
  return useMutation({
    async mutationFn({ code, fix }: { code: string; fix: Fix }) {
      if (reviewing && review?.state === "ready") return amend(review, applyFix(code, fix));
      await open.draft.change(async (files) => {
        if (codeOf(files) !== code) throw new Error("The code has changed since that warning was found.");
        return withCode(files, applyFix(code, fix));
      });
    },
  });
}
