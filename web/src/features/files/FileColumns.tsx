import { useQuery } from "@tanstack/react-query";
import type { File as DataFile } from "@/api/schema";
import { typeLabel } from "@/core/columns";
import { formatBytes, formatCount } from "@/core/format";
import { filesHref } from "@/core/route";
import styles from "./Files.module.css";
import { descriptionQuery } from "./queries";

const mostColumnsListed = 100;

export default function FileColumns({ file }: { file: DataFile }) {
  const { data, error } = useQuery(descriptionQuery(file));
  const columns = data?.columns ?? [];
  return (
    <div className={styles.details}>
      <p className="muted">
        {columns.length > 0 && `${formatCount(columns.length, "column")} · `}
        {formatBytes(file.size)} ·{" "}
        <a href={filesHref(file.name)} className={styles.link} aria-label={`Open ${file.name}`}>
          Open
        </a>
      </p>
      {(error ? [error.message] : data?.problems)?.map((problem) => (
        <p key={problem} className={styles.problem}>
          {problem}
        </p>
      ))}
      {Boolean(data?.problems?.length) && <p className="muted">A step that reads it offers fixes.</p>}
      <ul aria-label={`Columns of ${file.name}`}>
        {columns.slice(0, mostColumnsListed).map(({ name, type }) => (
          <li key={name} title={name}>
            <span className="truncate">{name}</span> <code className="truncate">{typeLabel(type)}</code>
          </li>
        ))}
      </ul>
      {columns.length > mostColumnsListed && (
        <p className="muted">and {formatCount(columns.length - mostColumnsListed, "more column")}</p>
      )}
    </div>
  );
}
