import { Eye, FileText, X } from "lucide-react";
import { formatBytes } from "@/core/format";
import { IconButton } from "@/ui/Button";
import { detach, useAttached } from "./attachments";
import styles from "./Composer.module.css";
import { detachText, useTextFiles } from "./textFiles";

/** The pictures that will go with the next message. */
export function Attached({ pipeline, unseen }: { pipeline: string; unseen: boolean }) {
  const pictures = useAttached(pipeline);
  if (pictures.length === 0) return null;
  return (
    <div className={styles.attached}>
      <ul aria-label="Attached pictures">
        {pictures.map((picture) => (
          <li key={picture.id}>
            <img src={picture.url} alt={picture.name} />
            <IconButton
              icon={X}
              label={`Remove ${picture.name}`}
              onPress={() => detach(pipeline, [picture])}
            />
          </li>
        ))}
      </ul>
      <p className={styles.caution} role="status">
        <Eye />
        {unseen
          ? "This model reads only text. Remove the pictures, or switch the model."
          : "The model will see all that a picture shows, data included."}
      </p>
    </div>
  );
}

/** The text files that will go with the next message. */
export function AttachedText({ chat }: { chat: string }) {
  const files = useTextFiles(chat);
  if (files.length === 0) return null;
  return (
    <div className={styles.attached}>
      <ul aria-label="Attached files">
        {files.map((file) => (
          <li key={file.name} className={styles.chip}>
            <FileText />
            <span className="truncate">{file.name}</span>
            <small>{formatBytes(file.size)}</small>
            <IconButton icon={X} label={`Remove ${file.name}`} onPress={() => detachText(chat, [file])} />
          </li>
        ))}
      </ul>
      <p className={styles.caution} role="status">
        <Eye />
        The model may read all of a file, for the rest of this chat.
      </p>
    </div>
  );
}
