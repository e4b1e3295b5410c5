import { queryOptions, useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { operations, Run } from "@/api/schema";
import { saveFile } from "@/core/download";
import type { Draft } from "@/core/draft/draft";
import { inPipeline } from "@/core/draft/open";
import type { RowSource } from "./Rows";

export type Inputs = Record<string, string>;
export type Format = NonNullable<NonNullable<operations["downloadResult"]["parameters"]["query"]>["format"]>;

const pathOf = (run: Run) => ({ pipeline: run.item, run: run.id });

export const lastRunQuery = (pipeline: string) =>
  queryOptions({
    queryKey: ["last run", pipeline],
    async queryFn(): Promise<Run | null> {
      const params = { path: { pipeline }, query: { limit: 1 } };
      const { runs } = await unwrap(api.GET("/api/pipelines/{pipeline}/runs", { params }));
      return later(queryClient.getQueryData(["last run", pipeline]), runs[0] ?? null);
    },
  });

/** Events and replies can overtake each other, so a run never goes back to running. */
function later(known: Run | null | undefined, heard: Run | null): Run | null {
  if (!known || !heard) return known ?? heard;
  if (known.id !== heard.id) return known.id > heard.id ? known : heard;
  return heard.status === "running" && known.status !== "running" ? known : heard;
}

function record(run: Run) {
  queryClient.setQueryData(lastRunQuery(run.item).queryKey, (known) => later(known, run));
}

onEvent("run", record);

/** All the runs that are kept, as they are once `last` has its present status. */
export const runsQuery = (last: Run) =>
  queryOptions({
    queryKey: ["runs", last.id, last.status],
    async queryFn() {
      const params = { path: { pipeline: last.item }, query: { limit: 100 } };
      return (await unwrap(api.GET("/api/pipelines/{pipeline}/runs", { params }))).runs;
    },
    gcTime: 0,
  });

export const rowsOf = (run: Run): RowSource => ({
  key: ["rows", run.id],
  async page(query, signal) {
    const params = { path: pathOf(run), query };
    return { page: await unwrap(api.GET("/api/pipelines/{pipeline}/runs/{run}/rows", { params, signal })) };
  },
});

const reportRoute = "/api/pipelines/{pipeline}/runs/{run}/report";

export const reportQuery = (run: Run) =>
  queryOptions({
    queryKey: ["report", run.id],
    queryFn: ({ signal }) => unwrap(api.GET(reportRoute, { params: { path: pathOf(run) }, signal })),
  });

export const completeReportQuery = (run: Run) =>
  queryOptions({
    queryKey: ["complete report", run.id],
    queryFn: ({ signal }) => unwrap(api.POST(reportRoute, { params: { path: pathOf(run) }, signal })),
  });

export function useStartRun(draft: Draft, { profile = false } = {}) {
  return useMutation({
    async mutationFn(inputs: Inputs) {
      await draft.save();
      return unwrap(
        api.POST("/api/pipelines/{pipeline}/runs", { ...inPipeline(draft.id), body: { inputs, profile } }),
      );
    },
    onSuccess: record,
  });
}

export function useCancelRun() {
  return useMutation({
    mutationFn: (run: Run) =>
      unwrap(api.POST("/api/pipelines/{pipeline}/runs/{run}/cancel", { params: { path: pathOf(run) } })),
    onSuccess: record,
  });
}

/** Fetches the file before saving it, so that a refusal shows as a message and not as a broken download. */
export function useDownload(run: Run, name: string) {
  return useMutation({
    async mutationFn(format: Format) {
      const params = { path: pathOf(run), query: { format } };
      const file = api.GET("/api/pipelines/{pipeline}/runs/{run}/download", { params, parseAs: "blob" });
      saveFile(`${name}.${format}`, await unwrap(file));
    },
  });
}
