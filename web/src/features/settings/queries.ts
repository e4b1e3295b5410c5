import { queryOptions, useMutation } from "@tanstack/react-query";
import { create } from "zustand";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { queryClient } from "@/api/queries";
import type { ModelUpdate } from "@/api/schema";

export const useSettingsOpen = create(() => false);

export const showModelSettings = () => useSettingsOpen.setState(true);
export const hideModelSettings = () => useSettingsOpen.setState(false);

export const modelQuery = queryOptions({
  queryKey: ["model"],
  queryFn: () => unwrap(api.GET("/api/model")),
  // No event tells of a model that was chosen in another tab.
  refetchOnWindowFocus: "always",
});

/** Saves the settings, or with none forgets them. */
export function useSaveModel() {
  return useMutation({
    meta: { inline: true },
    mutationFn: (body?: ModelUpdate) =>
      unwrap(body ? api.PUT("/api/model", { body }) : api.DELETE("/api/model")),
    onSuccess(settings) {
      queryClient.setQueryData(modelQuery.queryKey, settings);
      hideModelSettings();
    },
  });
}

export function useTestModel() {
  return useMutation({
    meta: { inline: true },
    mutationFn: (body: ModelUpdate) => unwrap(api.POST("/api/model/test", { body })),
  });
}
