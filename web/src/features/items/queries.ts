import { keepPreviousData, queryOptions, useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { Listing, NewItem, operations, Summary } from "@/api/schema";
import { followItem, getItem, inItem, openDrafts } from "@/core/draft/drafts";
import { itemHref } from "./kinds";

type ItemFilter = NonNullable<operations["listItems"]["parameters"]["query"]>;

/** The server reads a list as one value with commas. */
export const querySerializer = { array: { style: "form", explode: false } } as const;

export const listItems = (query: ItemFilter, signal?: AbortSignal) =>
  unwrap(api.GET("/api/items", { params: { query }, querySerializer, signal }));

// Whatever is fetched under "items" is fetched again when items come, go, move or are deployed.
export const itemsQuery = (filter: ItemFilter) =>
  queryOptions({
    queryKey: ["items", "listing", filter],
    queryFn: ({ signal }) => listItems(filter, signal),
    placeholderData: keepPreviousData,
  });

export const itemQuery = (id: string) =>
  queryOptions({ queryKey: ["items", "opened", id], queryFn: () => getItem(id), enabled: id !== "" });

export const foldersQuery = (folder: string, kind?: Summary["kind"][]) =>
  queryOptions({
    queryKey: ["items", "folders", folder, kind],
    queryFn: async () =>
      (await unwrap(api.GET("/api/item-folders", { params: { query: { folder, kind } }, querySerializer })))
        .folders,
  });

const refreshDelay = 100;
let refreshing: ReturnType<typeof setTimeout> | undefined;

/** A deployment of many items sends as many events, which share one refresh. */
export function refreshItems() {
  if (refreshing) return;
  refreshing = setTimeout(() => {
    refreshing = undefined;
    queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey.slice(0, 2).includes("items") });
  }, refreshDelay);
}

const standing = ({ path, draft, stale, release }: Summary) => [path, draft, stale, release].join();

// Typing sends an event with each save, and most change nothing that the sidebar shows.
onEvent("item", (summary) => {
  const listed = queryClient
    .getQueriesData<Listing>({ queryKey: ["items", "listing"], type: "active" })
    .flatMap(([, listing]) => listing?.items ?? [])
    .find(({ id }) => id === summary.id);
  if (!listed || standing(listed) !== standing(summary)) refreshItems();
});

onEvent("item_deleted", (summary) => {
  refreshItems();
  if (location.hash.split("/")[2] === summary.id) location.replace("#/");
});

export function useCreateItem() {
  return useMutation({
    mutationFn: (body: NewItem) => unwrap(api.POST("/api/items", { body })),
    onSuccess(item) {
      location.hash = itemHref(item);
    },
  });
}

export function useRenameItem(id: string) {
  return useMutation({
    meta: { inline: true },
    mutationFn: (path: string) => unwrap(api.PATCH("/api/items/{item}", { ...inItem(id), body: { path } })),
    onSuccess: followItem,
  });
}

/** Goes back to what is deployed. The draft stays in the user's history. */
export async function discardDraft(id: string) {
  await openDrafts.get(id)?.save();
  await unwrap(api.DELETE("/api/items/{item}/draft", inItem(id)));
}
