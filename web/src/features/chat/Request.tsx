import { Eye, Pin } from "lucide-react";
import type { Turn } from "@/api/schema";
import { formatCount } from "@/core/format";
import { titleOf } from "../canvas/looks";
import { useEditor } from "../editor/context";
import styles from "./Chat.module.css";
import { imageUrls } from "./queries";

/** What the user asked, with whatever they chose to share. */
export function Request({ turn }: { turn: Turn }) {
  const pictures = imageUrls(turn);
  return (
    <div className={styles.request}>
      {turn.steps && <About steps={turn.steps} />}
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

/** The steps that were pinned, by the names that they have now. */
function About({ steps }: { steps: string[] }) {
  const nodes = useEditor().version?.graph.nodes.filter(({ id }) => steps.includes(id)) ?? [];
  return (
    <p className={styles.about}>
      <Pin />
      <span className="truncate">
        {nodes.map(titleOf).join(", ") || formatCount(steps.length, "removed step")}
      </span>
    </p>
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
