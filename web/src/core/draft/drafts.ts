import { queryOptions } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import type { Item, Summary } from "@/api/schema";
import { dropBackups, restoreDraft } from "./backups";
import type { Draft } from "./draft";

/** Drafts outlive their editors, so that one left while offline still gets saved. */
export const openDrafts = new Map<string, Draft>();

export const inItem = (item: string) => ({ params: { path: { item } } });

export const getItem = (id: string) => unwrap(api.GET("/api/items/{item}", inItem(id)));

export function openDraft(item: Item): Draft {
  const draft =
    openDrafts.get(item.id) ??
    restoreDraft(item, {
      get: getItem,
      save: (id, body) => unwrap(api.PUT("/api/items/{item}", { ...inItem(id), body })),
    });
  openDrafts.set(item.id, draft);
  draft.receive(item);
  return draft;
}

/** Opens an item of any kind, and brings it up to date each time that it is fetched again. */
export const openDraftQuery = (id: string) =>
  queryOptions({
    queryKey: ["open draft", id],
    queryFn: async () => openDraft(await getItem(id)),
    staleTime: 0,
    refetchOnWindowFocus: false,
    structuralSharing: false,
  });

/** Tells an open draft what has become of its item. */
export function followItem(summary: Summary) {
  const draft = openDrafts.get(summary.id);
  if (!draft) return;
  const { version, files, facts, can_undo, can_redo, read_only } = draft.state.item;
  // A fetch that fails is made up for when the connection returns.
  if (summary.version > version) getItem(summary.id).then(openDraft, () => {});
  else draft.receive({ ...summary, files, facts, can_undo, can_redo, read_only });
}

onEvent("item", followItem);

onEvent("item_deleted", ({ id }) => {
  openDrafts.delete(id);
  dropBackups(id);
});
