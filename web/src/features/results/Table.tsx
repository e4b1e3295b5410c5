import { SearchX } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import type { Page } from "@/api/schema";
import { alignsRight, typeLabel } from "@/core/columns";
import { formatCount } from "@/core/format";
import { Grid, type GridControls } from "../grid/Grid";
import { Pager } from "../grid/Pager";
import styles from "./Results.module.css";

interface Props extends GridControls {
  label: string;
  page: Page;
  onTurn: (offset: number) => void;
  /** Controls at the start of the footer, and a remark at its end. */
  tools?: ReactNode;
  note?: ReactNode;
  whenEmpty?: string;
}

/** A page that is in hand. `Rows` adds the fetching, the search and the sort. */
export function Table({ page, onTurn, tools, note, whenEmpty = "This table has no rows.", ...grid }: Props) {
  const { rows, offset, total } = page;
  const columns = useMemo(
    () => page.columns.map(({ name, type }) => ({ name, type: typeLabel(type), numeric: alignsRight(type) })),
    [page.columns],
  );
  return (
    <>
      <Grid {...{ columns, rows, offset, total }} {...grid} />
      {total === 0 && (
        <p className={styles.noRows}>
          <SearchX /> {whenEmpty}
        </p>
      )}
      <div className={styles.footer}>
        {tools}
        <Pager page={page} onChange={onTurn} />
        <span>{formatCount(columns.length, "column")}</span>
        <span className={styles.note}>{note}</span>
      </div>
    </>
  );
}
