import { queryOptions, useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { refresh } from "@/api/queries";
import type { ChatEdit } from "@/api/schema";
import { inChat } from "../chat/queries";
import { compareHref, type Kind } from "../items/kinds";
import { uncoverPage } from "./panel";

export type Edit = ChatEdit & { kind: Kind };

export const editsQuery = (chat: string) =>
  queryOptions({
    queryKey: ["chat", chat, "edits"],
    queryFn: async () => (await unwrap(api.GET("/api/chats/{chat}/edits", inChat(chat)))).edits as Edit[],
    enabled: chat !== "",
  });

export const jobsQuery = (chat: string) =>
  queryOptions({
    queryKey: ["chat", chat, "jobs"],
    queryFn: async () => (await unwrap(api.GET("/api/chats/{chat}/jobs", inChat(chat)))).jobs,
    enabled: chat !== "",
  });

const documentsQuery = (chat: string) =>
  queryOptions({
    queryKey: ["chat", chat, "artifacts"],
    queryFn: async () => (await unwrap(api.GET("/api/chats/{chat}/artifacts", inChat(chat)))).artifacts,
    enabled: chat !== "",
  });

/** Fetches again the lists that hold an item or a run. */
function refreshHolding({ id }: { id: string }, list: "edits" | "jobs") {
  const holds = (rows?: { id: string }[]) => rows?.some((row) => row.id === id) ?? false;
  refresh({
    queryKey: ["chat"],
    predicate: ({ queryKey, state }) => queryKey[2] === list && holds(state.data as Edit[] | undefined),
  });
}

onEvent("item", (item) => refreshHolding(item, "edits"));
onEvent("item_deleted", (item) => refreshHolding(item, "edits"));
onEvent("run", (run) => refreshHolding(run, "jobs"));

/** What a chat has made. */
export function useWork(chat: string) {
  const { data: edits = [] } = useQuery(editsQuery(chat));
  const { data: documents = [] } = useQuery(documentsQuery(chat));
  return { edits, documents };
}

export const draftsOf = (edits: Edit[]) => edits.filter(({ state }) => state === "draft");

/** Opens Compare and deploy with exactly these drafts chosen. */
export function review(drafts: Edit[]) {
  uncoverPage();
  location.assign(
    compareHref(
      "drafts",
      drafts.map(({ id }) => id),
    ),
  );
}
