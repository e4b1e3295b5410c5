import { queryOptions, useMutation } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { inChat } from "./queries";
import { useSubject } from "./subject";

export const foldersQuery = (chat: string) =>
  queryOptions({
    queryKey: ["chat", chat, "folders"],
    queryFn: async () => (await unwrap(api.GET("/api/chats/{chat}/folders", inChat(chat)))).folders,
  });

export const attachingKey = ["attach folder"];

/** Takes a folder that was dropped, or the files of one that was chosen. */
export function useAttachFolder() {
  const { id, begin } = useSubject();
  return useMutation({
    mutationKey: attachingKey,
    async mutationFn(folder: FileSystemDirectoryEntry | File[]) {
      const { readFolder, sendFolder } = await import("./folderUpload");
      const read = await readFolder(folder);
      await sendFolder(begin ? await begin() : id, read);
    },
  });
}
