import { CircleAlert, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { formatAgo, formatMoment } from "@/core/format";
import { Button } from "@/ui/Button";
import { Empty, Loading } from "@/ui/Status";
import styles from "./Lists.module.css";

interface Props {
  label: string;
  /** The last is that of the rows' actions. */
  columns: string[];
  actionsWidth: "narrow" | "wide";
  query: {
    data: unknown;
    error: Error | null;
    refetch(): unknown;
    hasNextPage?: boolean;
    fetchNextPage?(): unknown;
  };
  rows: ReactNode[];
  empty: ReactNode;
}

/** A list that comes from the server, in all of its states. */
export function Table({ label, columns, actionsWidth, query, rows, empty }: Props) {
  if (query.error) return <Failed query={query} />;
  if (!query.data) return <Loading>Loading…</Loading>;
  if (rows.length === 0) return empty;
  return (
    <div className={styles.scroller}>
      <table className={styles.table} aria-label={label}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} data-width={column === columns.at(-1) ? actionsWidth : undefined}>
                <span className={column === columns.at(-1) ? styles.actions : undefined}>{column}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{rows}</tbody>
      </table>
      {query.hasNextPage && (
        <div className={styles.more}>
          <Button onPress={() => query.fetchNextPage?.()}>Show more</Button>
        </div>
      )}
    </div>
  );
}

export function Failed({ query }: { query: Pick<Props["query"], "error" | "refetch"> }) {
  const retry = <Button onPress={() => query.refetch()}>Try again</Button>;
  return (
    <Empty icon={CircleAlert} tone="danger" title="The list did not load" actions={retry}>
      {query.error?.message}
    </Empty>
  );
}

export function NameCell({
  icon: Icon,
  name,
  detail,
  href,
}: {
  icon: LucideIcon;
  name: string;
  detail?: string;
  href?: string;
}) {
  const Entry = href ? "a" : "span";
  return (
    <td>
      <Entry className={styles.entry} href={href} title={name}>
        <Icon />
        <span className="truncate">{name}</span>
        {detail && <span className="truncate muted">{detail}</span>}
      </Entry>
    </td>
  );
}

export function TimeCell({ time }: { time: string }) {
  return (
    <td className="muted">
      <time dateTime={time} title={formatMoment(time)}>
        {formatAgo(time)}
      </time>
    </td>
  );
}

export function ActionsCell({ children }: { children?: ReactNode }) {
  return (
    <td>
      <div className={styles.actions}>{children}</div>
    </td>
  );
}
