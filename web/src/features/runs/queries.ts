import { queryOptions, skipToken, useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { PendingApproval, paths, Run, StepDetail, StepPage } from "@/api/schema";
import { losslessly, unwrapLosslessly } from "../values/json";
import type { Schema } from "../values/schema";
import { isUnderWay } from "./marks";

export type RunRequest = paths["/api/runs"]["post"]["requestBody"]["content"]["application/json"];
export type RunStep = StepPage["steps"][number];

export const inRun = (run: string) => ({ params: { path: { run } } });

/** An event that comes during a fetch is not acted on, so what is under way is also fetched now and then. */
const poll = 1500;

/** A run with its inputs and result, which follows the server's events. */
export const runQuery = (id: string | undefined) =>
  queryOptions({
    queryKey: ["run", id],
    queryFn: id
      ? () => unwrapLosslessly<Run>(api.GET("/api/runs/{run}", { ...inRun(id), ...losslessly }))
      : skipToken,
    refetchInterval: ({ state }) => isUnderWay(state.data?.status) && poll,
  });

onEvent("run", ({ id }) => queryClient.invalidateQueries({ queryKey: ["run", id], exact: true }));

onEvent("run_steps", ({ run }) =>
  queryClient.invalidateQueries({ queryKey: ["run steps", run] }, { cancelRefetch: false }),
);

/** The latest record of each step of a workflow's run, by the step's id. */
export function useStepRecords(run: Run | undefined): Record<string, RunStep> | undefined {
  const { id = "", status } = run ?? {};
  return useQuery({
    queryKey: ["run steps", id, status],
    queryFn: async () => {
      const params = { path: { run: id }, query: { latest: true } };
      const { steps } = await unwrap(api.GET("/api/runs/{run}/steps", { params }));
      return Object.fromEntries(steps.map((step) => [step.id, step]));
    },
    enabled: run !== undefined,
    placeholderData: (earlier, query) => (query?.queryKey[1] === id ? earlier : undefined),
    refetchInterval: isUnderWay(status) && poll,
    gcTime: 0,
  }).data;
}

/** A step's arguments and result. It is fetched again when its record changes. */
export const stepQuery = (run: string, { key, status, retries }: RunStep) =>
  queryOptions({ queryKey: ["run step", run, key, status, retries], queryFn: () => getStep(run, key) });

const getStep = (run: string, key: string) =>
  unwrapLosslessly<StepDetail>(
    api.GET("/api/runs/{run}/step", { params: { path: { run }, query: { key } }, ...losslessly }),
  );

/** The step that an approval follows. It has its result once the wait has begun. */
export const askingStepQuery = ({ run, key, since }: PendingApproval) =>
  queryOptions({ queryKey: ["run step", run, key, since], queryFn: () => getStep(run, key) });

/** The record at a key, such as `loop/3/send`, until it has ended. */
export const stepAtQuery = (run: string, key: string | undefined) =>
  queryOptions({
    queryKey: ["run steps", run, "at", key],
    queryFn: key
      ? async () => {
          const step = await getStep(run, key);
          queryClient.setQueryData(stepQuery(run, step).queryKey, step);
          return step;
        }
      : skipToken,
    enabled: ({ state }) => Boolean(key) && (!state.data || isUnderWay(state.data.status)),
    refetchInterval: poll,
    placeholderData: (earlier) => (key ? earlier : undefined),
    gcTime: 0,
  });

export const runFilesQuery = (run: string) =>
  queryOptions({
    queryKey: ["run files", run],
    queryFn: () => unwrap(api.GET("/api/runs/{run}/files", inRun(run))),
  });

/** The schema of an item's inputs: of its deployed version, or else of the user's view. */
export const inputsQuery = ({ id, release }: { id: string; release?: number }, deployed = true) =>
  queryOptions({
    queryKey: ["item inputs", id, release, deployed],
    queryFn: () =>
      unwrapLosslessly<{ schema?: Schema }>(
        api.GET("/api/items/{item}/inputs", {
          params: { path: { item: id }, query: { deployed } },
          ...losslessly,
        }),
      ),
    enabled: id !== "",
    gcTime: 0,
  });

export async function startRun(body: RunRequest): Promise<Run> {
  const run = await unwrapLosslessly<Run>(api.POST("/api/runs", { body, ...losslessly }));
  queryClient.setQueryData(runQuery(run.id).queryKey, run, { updatedAt: 0 });
  queryClient.invalidateQueries({ queryKey: ["run", run.id] });
  return run;
}

export function useCancel() {
  return useMutation({ mutationFn: (id: string) => unwrap(api.POST("/api/runs/{run}/cancel", inRun(id))) });
}
