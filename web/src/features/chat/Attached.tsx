import { Eye, X } from "lucide-react";
import { IconButton } from "@/ui/Button";
import { detach, useAttached } from "./attachments";
import styles from "./Composer.module.css";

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
