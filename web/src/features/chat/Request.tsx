import { AtSign, Eye } from "lucide-react";
import type { Turn } from "@/api/schema";
import { formatCount } from "@/core/format";
import { FileChip } from "./Attached";
import attachments from "./Attached.module.css";
import styles from "./Chat.module.css";
import { JobLine } from "./JobLine";
import { imageUrls } from "./queries";
import { useSubject } from "./subject";
import { Thumbnail } from "./Thumbnail";

/** What the user asked, with whatever they chose to share. */
export function Request({ turn }: { turn: Turn }) {
  const { About } = useSubject();
  const pictures = imageUrls(turn);
  const files = turn.attached ?? [];
  const shared = [
    pictures.length > 0 && formatCount(pictures.length, "picture"),
    files.length > 0 && formatCount(files.length, "file"),
  ].filter(Boolean);
  if (turn.job) return <JobLine job={turn.job} />;
  return (
    <>
      {shared.length > 0 && (
        <ul className={attachments.sent} aria-label="Attachments">
          {pictures.map((url, index) => (
            <li key={url}>
              <Thumbnail url={url} small={`${url}&thumbnail=true`} name={`Attachment ${index + 1}`} />
            </li>
          ))}
          {files.map((file) => (
            <FileChip key={file.name} {...file} />
          ))}
        </ul>
      )}
      <div className={styles.request}>
        {About && <About turn={turn} />}
        {turn.context?.map(({ kind, label = kind }) => (
          <p key={label} className={styles.about}>
            <AtSign />
            <span className="truncate">{label}</span>
          </p>
        ))}
        {turn.request}
        {turn.shared_error && <Shared>You shared: {turn.shared_error}</Shared>}
        {shared.length > 0 && <Shared>You shared {shared.join(" and ")}</Shared>}
      </div>
    </>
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
