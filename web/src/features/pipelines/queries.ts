import { queryOptions, useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { Summary } from "@/api/schema";
import { forgetPipeline, inPipeline } from "@/core/draft/open";
import { showPipeline } from "@/core/route";
import { forgetPlacement } from "../canvas/placement";

/** All that most views need of a pipeline, and that a save leaves as it is. */
export type PipelineName = Pick<Summary, "id" | "path">;

export const pipelinesQuery = queryOptions({
  queryKey: ["pipelines"],
  queryFn: async () => (await unwrap(api.GET("/api/pipelines"))).pipelines,
  select: (pipelines) => pipelines.toSorted((a, b) => a.path.localeCompare(b.path, "en", { numeric: true })),
});

function without(pipelines: Summary[], id: string) {
  return pipelines.filter((pipeline) => pipeline.id !== id);
}

function list(summary: Summary) {
  queryClient.setQueryData(pipelinesQuery.queryKey, (all) => all && [...without(all, summary.id), summary]);
}

function unlist({ id }: Summary) {
  queryClient.setQueryData(pipelinesQuery.queryKey, (all) => all && without(all, id));
  forgetPipeline(id);
  forgetPlacement(id);
}

onEvent("pipeline", list);
onEvent("pipeline_deleted", unlist);

export function useCreatePipeline() {
  return useMutation({
    mutationFn: () => unwrap(api.POST("/api/pipelines", { body: {} })),
    onSuccess(item) {
      list(item);
      showPipeline(item.id);
    },
  });
}

export function useRenamePipeline(id: string) {
  return useMutation({
    meta: { inline: true },
    mutationFn: (path: string) =>
      unwrap(api.PATCH("/api/pipelines/{pipeline}", { ...inPipeline(id), body: { path } })),
    onSuccess: list,
  });
}

export function useDeletePipeline(pipeline: Summary) {
  return useMutation({
    mutationFn: () => unwrap(api.DELETE("/api/pipelines/{pipeline}", inPipeline(pipeline.id))),
    onSuccess: () => unlist(pipeline),
  });
}
