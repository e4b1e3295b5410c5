import type { ReactNode } from "react";
import type { ChatJob } from "@/api/schema";
import { formatDuration } from "@/core/format";
import { Badge } from "@/ui/Status";
import { runHref } from "../runs/links";
import { runMarks } from "../runs/marks";
import styles from "./Chat.module.css";

/** A background job, with the way to its run. */
export function JobLine({
  job: { id, item, status, seconds },
  children,
}: {
  job: ChatJob;
  children?: ReactNode;
}) {
  const { word, icon, tone } = runMarks[status];
  return (
    <div className={styles.job}>
      <Badge tone={tone} icon={icon}>
        {word}
      </Badge>
      <a className="link truncate" href={runHref(id)}>
        {item.path}
      </a>
      <span className="muted spacer">{seconds ? formatDuration(seconds * 1000) : ""}</span>
      {children}
    </div>
  );
}
