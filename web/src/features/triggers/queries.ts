import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { EditedSpec, Spec, SpecEdit, TriggerStatus } from "@/api/schema";
import { getItem, inItem, openDraft } from "@/core/draft/drafts";
import type { Files } from "@/core/draft/files";
import { folderOf, type Kind, nameOf } from "../items/kinds";
import { itemsQuery } from "../items/queries";
import { losslessly, toJson, unwrapLosslessly } from "../values/json";

export type TriggerKind = SpecEdit["kind"];

export const triggerEvents = ["trigger", "run", "item", "item_deleted"] as const;

export const statusQuery = (id: string) =>
  queryOptions({
    queryKey: ["trigger", id],
    queryFn: () =>
      unwrapLosslessly<TriggerStatus>(api.GET("/api/triggers/{item}", { ...inItem(id), ...losslessly })),
    gcTime: 0,
  });

const editSpec = (body: SpecEdit) =>
  unwrapLosslessly<EditedSpec>(api.POST("/api/schedules/edit", { body, ...losslessly }));

/** The settings in a schedule's or a webhook's files. */
export const specQuery = (kind: TriggerKind, files: Files) =>
  queryOptions({
    queryKey: ["trigger file", kind, files],
    queryFn: () => editSpec({ kind, files }),
    placeholderData: keepPreviousData,
  });

export const nextTimesQuery = (query: { schedule: string; timezone?: string }) =>
  queryOptions({
    queryKey: ["next times", query],
    queryFn: () => unwrap(api.GET("/api/schedules/preview", { params: { query } })),
    enabled: query.schedule !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

/** The item that a schedule or webhook runs. Unless that is deployed, it cannot be deployed itself. */
export function useTarget({ kind, script_path: path }: Spec, deployed = true) {
  const filter = { kind: [kind as Kind], folder: folderOf(path), direct: true, deployed, limit: 1000 };
  const { data } = useQuery({ ...itemsQuery({ ...filter, search: nameOf(path) }), enabled: path !== "" });
  return data?.items.find((item) => item.path === path && item.kind === kind);
}

/** The settings that differ, with null for those that are gone. */
function changes(before: Partial<Spec>, after: Spec) {
  const names = Object.keys({ ...before, ...after }) as (keyof Spec)[];
  const changed = names.filter((name) => toJson(before[name]) !== toJson(after[name]));
  return Object.fromEntries(changed.map((name) => [name, after[name] ?? null]));
}

/** Deploys a new one, unless its path is taken, and returns its id. */
export async function createTrigger(kind: TriggerKind, path: string, spec: Spec) {
  const { files } = await editSpec({ kind, set: changes({}, spec) });
  const body = { items: [{ kind, path, files, expect: "" }] };
  const sent = await api.POST("/api/deployed", { body });
  if (sent.response.status === 409)
    throw new Error(`There is already one at “${path}”. Choose another path.`);
  return (await unwrap(Promise.resolve(sent))).items[0]?.id ?? "";
}

/** Sets only what the form changed, so that what a teammate deployed meanwhile stays. */
export async function updateTrigger(kind: TriggerKind, id: string, before: Spec, after: Spec) {
  const draft = openDraft(await getItem(id));
  await draft.change(async (files) => (await editSpec({ kind, files, set: changes(before, after) })).files);
  await draft.save();
  const { version, draft: differs } = draft.state.item;
  if (differs) await unwrap(api.POST("/api/deploy", { body: { items: [{ id, version }] } }));
  draft.receive(await getItem(id));
}
