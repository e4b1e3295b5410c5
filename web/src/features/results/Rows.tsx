import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Input, SearchField } from "react-aria-components";
import type { Preview, PreviewRequest } from "@/api/schema";
import { useSettled } from "@/core/useSettled";
import { Button } from "@/ui/Button";
import { Loading, Spinner } from "@/ui/Status";
import type { Order } from "../grid/Grid";
import type { CellAt } from "../grid/movement";
import { pageSize } from "../grid/Pager";
import styles from "./Results.module.css";
import { Table } from "./Table";
import { Unanswered } from "./Unanswered";

export type View = Omit<PreviewRequest, "files" | "frame" | "inputs">;

/** A table that the server searches, sorts and pages. */
export interface RowSource {
  /** A query key that changes whenever the rows may have. */
  key: unknown[];
  page(view: View, signal: AbortSignal): Promise<Preview>;
}

const typingPause = 250;

export function Rows({ label, source, note }: { label: string; source: RowSource; note?: ReactNode }) {
  const [typed, setTyped] = useState("");
  const search = useSettled(typed, typingPause) || undefined;
  const [sort, setSort] = useState<{ column: number; name: string; order: Order }>();
  const subject = JSON.stringify([source.key, search, sort]);
  const [turned, setTurned] = useState({ subject, offset: 0 });
  const offset = turned.subject === subject ? turned.offset : 0;
  const view: View = { search, sort_by: sort?.column, order: sort?.order, skip_count: true };

  const rows = useQuery({
    queryKey: [...source.key, view, offset],
    queryFn: ({ signal }) => source.page({ ...view, offset, limit: pageSize, compact: true }, signal),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const { page, problem } = rows.data ?? {};
  // The total is a question of its own, so that the first rows do not wait for it.
  const counting = useQuery({
    queryKey: [...source.key, "total", search],
    queryFn: ({ signal }) => source.page({ search, limit: 1, columns: [0], compact: true }, signal),
    enabled: page?.total === -1 && !rows.isPlaceholderData,
    gcTime: 0,
  });

  // An edit may move the sorted column, or drop it.
  if (sort && !rows.isPlaceholderData) {
    const column = page ? page.columns.findIndex(({ name }) => name === sort.name) : sort.column;
    if (column < 0 || problem?.code === "no-column") setSort(undefined);
    else if (column !== sort.column) setSort({ ...sort, column });
  }

  function cycleSort(column: number) {
    const name = page?.columns[column]?.name ?? "";
    if (sort?.column !== column) setSort({ column, name, order: "ascending" });
    else setSort(sort.order === "ascending" ? { column, name, order: "descending" } : undefined);
  }

  async function wholeCell({ row, column }: CellAt, signal: AbortSignal) {
    const answer = await source.page({ ...view, offset: row, limit: 1, columns: [column] }, signal);
    if (answer.problem) throw new Error(answer.problem.message);
    return answer.page?.rows[0]?.[0] ?? null;
  }

  function startOver() {
    setTyped("");
    setSort(undefined);
    setTurned({ subject, offset: 0 });
  }

  if (rows.error || problem) {
    const back = (search || sort || offset > 0) && (
      <Button onPress={startOver}>Back to the first rows</Button>
    );
    return <Unanswered what="The rows" query={rows} problem={problem} actions={back} />;
  }
  if (!page) return <Loading>Computing rows…</Loading>;
  const uncounted = counting.data?.problem?.message ?? counting.error?.message;
  return (
    <Table
      label={label}
      page={page.total < 0 ? { ...page, total: counting.data?.page?.total ?? -1 } : page}
      onTurn={(to) => setTurned({ subject, offset: to })}
      sort={sort}
      onSort={cycleSort}
      wholeCell={wholeCell}
      whenEmpty={search && "No row holds this text."}
      tools={
        <SearchField
          aria-label="Search the rows"
          className={styles.search}
          value={typed}
          onChange={setTyped}
          maxLength={1000}
        >
          <Search />
          <Input placeholder="Search all rows" spellCheck={false} />
        </SearchField>
      }
      note={
        rows.isFetching ? (
          <>
            <Spinner /> Updating…
          </>
        ) : (
          <span className="truncate" title={uncounted}>
            {uncounted ? `Later rows fail: ${uncounted}` : note}
          </span>
        )
      }
    />
  );
}
