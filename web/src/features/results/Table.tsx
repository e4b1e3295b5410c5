import { SearchX } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Page } from "@/api/schema";
import { alignsRight, typeLabel } from "@/core/columns";
import { formatCount } from "@/core/format";
import { Grid } from "../grid/Grid";
import { Pager } from "../grid/Pager";
import styles from "./Results.module.css";

interface Props {
  label: string;
  page: Page;
  onTurn: (offset: number) => void;
  note?: ReactNode;
}

export function Table({ label, page, onTurn, note }: Props) {
  const { rows, offset, total } = page;
  const columns = useMemo(
    () => page.columns.map(({ name, type }) => ({ name, type: typeLabel(type), numeric: alignsRight(type) })),
    [page.columns],
  );
  return (
    <>
      <Grid {...{ label, columns, rows, offset, total }} />
      {total === 0 && (
        <p className={styles.noRows}>
          <SearchX /> This table has no rows.
        </p>
      )}
      <div className={styles.footer}>
        <Pager offset={offset} total={total} onChange={onTurn} />
        <span>{formatCount(columns.length, "column")}</span>
        <span className={styles.note}>{note}</span>
      </div>
    </>
  );
}
