import { queryOptions, useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { FolderSource } from "./folderUpload";
import { inChat } from "./queries";
import { useSubject } from "./subject";

export const foldersQuery = (chat: string) =>
  queryOptions({
    queryKey: ["chat", chat, "folders"],
    queryFn: async () => (await unwrap(api.GET("/api/chats/{chat}/folders", inChat(chat)))).folders,
  });

export const attachingKey = ["attach folder"];

export function useAttachFolders() {
  const subject = useSubject();
  return useMutation({
    mutationKey: attachingKey,
    mutationFn: async (sources: FolderSource[]) =>
      (await import("./folderUpload")).attachFolders(subject, sources),
  });
}
