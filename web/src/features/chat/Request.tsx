import { Eye } from "lucide-react";
import type { Turn } from "@/api/schema";
import { formatCount } from "@/core/format";
import styles from "./Chat.module.css";
import { imageUrls } from "./queries";
import { useSubject } from "./subject";

/** What the user asked, with whatever they chose to share. */
export function Request({ turn }: { turn: Turn }) {
  const { About } = useSubject();
  const pictures = imageUrls(turn);
  return (
    <div className={styles.request}>
      {About && <About turn={turn} />}
      {turn.request}
      {turn.shared_error && <Shared>You shared: {turn.shared_error}</Shared>}
      {turn.attached && <Shared>You attached {turn.attached.map(({ name }) => name).join(", ")}</Shared>}
      {pictures.length > 0 && (
        <>
          <div className={styles.pictures}>
            {pictures.map((url, index) => (
              <a key={url} href={url} target="_blank" rel="noreferrer">
                <img src={url} alt={`Attachment ${index + 1}`} loading="lazy" />
              </a>
            ))}
          </div>
          <Shared>You shared {formatCount(pictures.length, "picture")}</Shared>
        </>
      )}
    </div>
  );
}

function Shared({ children }: { children: string[] }) {
  return (
    <p className={styles.shared}>
      <Eye />
      {children}
    </p>
  );
}
