import { queryOptions, useMutation, useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { InstallOrder } from "@/api/schema";
import { useMay } from "@/core/session";
import { useScope } from "./scope";

/** The provider whose server Headrace runs itself. */
export const onDevice = "local";

const path = "/api/model/on-device";

export const deviceQuery = queryOptions({ queryKey: ["on-device"], queryFn: () => unwrap(api.GET(path)) });

onEvent("on_device", (state) => queryClient.setQueryData(deviceQuery.queryKey, state));

export function useInstallation() {
  return useQuery({ ...deviceQuery, enabled: useMay("superadminister") }).data?.installation;
}

// What comes of these is told by events, which a reply could overtake.

export function useInstall() {
  const for_server = useScope() === "server";
  return useMutation({
    meta: { inline: true },
    mutationFn: (body: InstallOrder) =>
      unwrap(api.POST(`${path}/installation`, { body: { ...body, for_server } })),
  });
}

export function useStopInstall() {
  return useMutation({ mutationFn: () => unwrap(api.DELETE(`${path}/installation`)) });
}

export function useStopDevice() {
  return useMutation({ mutationFn: () => unwrap(api.POST(`${path}/stop`)) });
}

export function useRemoveDownload() {
  return useMutation({
    mutationFn: (name: string) => unwrap(api.DELETE(`${path}/models/{name}`, { params: { path: { name } } })),
  });
}
