import { Ellipsis, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { VisuallyHidden } from "react-aria-components";
import { Button, IconButton } from "@/ui/Button";
import { Failure } from "@/ui/Failure";
import { Menu } from "@/ui/Menu";
import { Empty, Loading } from "@/ui/Status";
import styles from "./ListTable.module.css";
import type { Listing } from "./paged";

interface Props<Row> {
  label: string;
  listing: Listing<Row>;
  keyOf(row: Row): string;
  /** Each column's cell, by its heading. */
  columns: Record<string, (row: Row) => ReactNode>;
  actions?(row: Row): ReactNode;
  empty: { icon: LucideIcon; title: string; text?: string };
}

/** A paged list as a table, with its loading, failing and empty states. */
export function ListTable<Row>({ label, listing, keyOf, columns, actions, empty }: Props<Row>) {
  const { rows, error, retry, more } = listing;
  if (error) return <Failure error={error} retry={retry} />;
  return (
    <div className={styles.frame}>
      {!rows && <Loading>Loading…</Loading>}
      {rows?.length === 0 && (
        <Empty icon={empty.icon} title={empty.title}>
          {empty.text}
        </Empty>
      )}
      {!!rows?.length && (
        <table className={styles.table} aria-label={label}>
          <thead>
            <tr>
              {Object.keys(columns).map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
              {actions && (
                <th>
                  <VisuallyHidden>Actions</VisuallyHidden>
                </th>
              )}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={keyOf(row)}>
                {Object.entries(columns).map(([heading, cell]) => (
                  <td key={heading} data-heading={heading}>
                    {cell(row)}
                  </td>
                ))}
                {actions && <td className={styles.actions}>{actions(row)}</td>}
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {more && (
        <Button variant="quiet" onPress={more}>
          Show more
        </Button>
      )}
    </div>
  );
}

export function RowMenu({ name, children }: { name: string; children: ReactNode }) {
  return <Menu trigger={<IconButton icon={Ellipsis} label={`Actions for ${name}`} />}>{children}</Menu>;
}

const formats = {
  day: new Intl.DateTimeFormat(undefined, { dateStyle: "medium" }),
  minute: new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" }),
  second: new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" }),
};

export function When({ time, to = "minute" }: { time?: string; to?: keyof typeof formats }) {
  return <span className={styles.when}>{time ? formats[to].format(new Date(time)) : "Never"}</span>;
}
