import { queryOptions } from "@tanstack/react-query";
import { api, tab, workspaceHref } from "@/api/client";
import { unwrap } from "@/api/errors";
import { onEvent } from "@/api/events";
import { queryClient, refresh } from "@/api/queries";
import type { WorkspaceChat } from "@/api/schema";
import { href } from "@/core/route";
import { inChat } from "../chat/queries";

export const listChats = (query: { search?: string; cursor?: string; limit?: number }) =>
  unwrap(api.GET("/api/chats", { params: { query } }));

export const recentChatsQuery = queryOptions({
  queryKey: ["recent chats"],
  queryFn: async () => (await listChats({ limit: 30 })).chats,
});

export const chatQuery = (chat: string) =>
  queryOptions({
    queryKey: ["chat", chat, "record"],
    queryFn: () => unwrap(api.GET("/api/chats/{chat}", inChat(chat))),
    enabled: chat !== "",
  });

export function recordChat(chat: WorkspaceChat) {
  queryClient.setQueryData(chatQuery(chat.id).queryKey, chat);
  refresh(recentChatsQuery);
}

onEvent("chat", recordChat);
onEvent("chat_deleted", ({ id }) => {
  queryClient.resetQueries(chatQuery(id));
  refresh(recentChatsQuery);
});

export const titleOf = (chat?: WorkspaceChat) => (chat ? chat.title || "Untitled chat" : "New chat");

/** A chat's full page, which for one in another fork is another load. Without a chat, it is that of a new one. */
export function chatHref(chat?: Pick<WorkspaceChat, "id" | "workspace">): string {
  const route = href("chats", chat?.id ?? "new");
  return !chat || chat.workspace === tab.workspace ? route : workspaceHref(chat.workspace, route);
}
