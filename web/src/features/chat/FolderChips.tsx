import { useIsMutating, useMutation, useQuery } from "@tanstack/react-query";
import { Folder } from "lucide-react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { formatCount } from "@/core/format";
import { Spinner } from "@/ui/Status";
import { Pill } from "./Chips";
import styles from "./Composer.module.css";
import { attachingKey, foldersQuery } from "./folders";
import { useSubject } from "./subject";
import { focusChat } from "./unsent";

/** The folders that the model may read throughout the chat. */
export function FolderChips() {
  const { id: chat, begin } = useSubject();
  const { data: folders = [] } = useQuery({ ...foldersQuery(chat), enabled: !begin });
  const attaching = useIsMutating({ mutationKey: attachingKey }) > 0;
  const remove = useMutation({
    mutationFn: (folder: string) =>
      unwrap(api.DELETE("/api/chats/{chat}/folders/{folder}", { params: { path: { chat, folder } } })),
    onSuccess: () => focusChat(chat),
  });
  if (folders.length === 0 && !attaching) return null;
  return (
    <ul className={styles.folders} aria-label="Attached folders">
      {folders.map(({ name, files }) => (
        <Pill
          key={name}
          icon={Folder}
          label={name}
          note={formatCount(files.length, "file")}
          onRemove={() => remove.mutate(name)}
        />
      ))}
      {attaching && (
        <li className={styles.pin}>
          <Spinner /> Attaching…
        </li>
      )}
    </ul>
  );
}
