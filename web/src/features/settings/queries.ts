import { queryOptions, useMutation } from "@tanstack/react-query";
import { create } from "zustand";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { ModelPatch, ModelSettings, ModelUpdate } from "@/api/schema";
import { type Scope, scopePaths, useScope } from "./scope";

/** With no scope, the dialog picks the one that the user may change. */
export const useSettingsOpen = create<{ isOpen: boolean; scope?: Scope; overrides?: boolean }>(() => ({
  isOpen: false,
}));

export const showModelsOf = (scope?: Scope, overrides = false) =>
  useSettingsOpen.setState({ isOpen: true, scope, overrides });
export const showModelSettings = () => showModelsOf();
export const hideModelSettings = () => useSettingsOpen.setState({ isOpen: false });

export const modelsKey = "model";

export const scopeQuery = (scope: Scope) =>
  queryOptions({ queryKey: [modelsKey, scope], queryFn: () => unwrap(api.GET(scopePaths[scope])) });

/** The models that this user's requests go to. */
export const modelQuery = scopeQuery("own");

const reload = () => queryClient.invalidateQueries({ queryKey: [modelsKey] });

onEvent("models", reload);

type Path = (typeof scopePaths)[Scope];

function useChange<Input = void>(send: (path: Path, input: Input) => Promise<ModelSettings>, inline = false) {
  const scope = useScope();
  return useMutation({
    meta: { inline },
    mutationFn: (input: Input) => send(scopePaths[scope], input),
    onSuccess(settings) {
      queryClient.setQueryData(scopeQuery(scope).queryKey, settings);
      return reload();
    },
  });
}

export const useSaveModel = () =>
  useChange((path, body: ModelUpdate) => unwrap(api.PUT(path, { body })), true);

export const useChooseModel = () => useChange((path, body: ModelPatch) => unwrap(api.PATCH(path, { body })));

export const useResetModels = () => useChange((path) => unwrap(api.DELETE(path)));

export const useForgetProvider = () =>
  useChange((path, provider: string) =>
    unwrap(api.DELETE(`${path}/providers/{provider}`, { params: { path: { provider } } })),
  );

export function useTestConnection() {
  const path = scopePaths[useScope()];
  return useMutation({
    meta: { inline: true },
    mutationFn: (body: ModelUpdate) => unwrap(api.POST(`${path}/test`, { body })),
  });
}

export function useListModels() {
  const path = scopePaths[useScope()];
  return useMutation({
    meta: { inline: true },
    mutationFn: (body: ModelUpdate) => unwrap(api.POST(`${path}/list`, { body })),
  });
}
