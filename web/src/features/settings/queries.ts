import { queryOptions, useMutation } from "@tanstack/react-query";
import { create } from "zustand";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { ModelPatch, ModelSettings, ModelUpdate } from "@/api/schema";

export const useSettingsOpen = create(() => false);

export const showModelSettings = () => useSettingsOpen.setState(true);
export const hideModelSettings = () => useSettingsOpen.setState(false);

export const modelQuery = queryOptions({ queryKey: ["model"], queryFn: () => unwrap(api.GET("/api/model")) });

onEvent("models", () => queryClient.invalidateQueries(modelQuery));

function record(settings: ModelSettings) {
  queryClient.setQueryData(modelQuery.queryKey, settings);
}

export function useSaveModel() {
  return useMutation({
    meta: { inline: true },
    mutationFn: (body: ModelUpdate) => unwrap(api.PUT("/api/model", { body })),
    onSuccess: record,
  });
}

export function useChooseModel() {
  return useMutation({
    mutationFn: (body: ModelPatch) => unwrap(api.PATCH("/api/model", { body })),
    onSuccess: record,
  });
}

export function useForgetProvider() {
  return useMutation({
    mutationFn: (provider: string) =>
      unwrap(api.DELETE("/api/model/providers/{provider}", { params: { path: { provider } } })),
    onSuccess: record,
  });
}

export function useTestConnection() {
  return useMutation({
    meta: { inline: true },
    mutationFn: (body: ModelUpdate) => unwrap(api.POST("/api/model/test", { body })),
  });
}

export function useListModels() {
  return useMutation({
    meta: { inline: true },
    mutationFn: (body: ModelUpdate) => unwrap(api.POST("/api/model/list", { body })),
  });
}
