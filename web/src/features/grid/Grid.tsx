// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot be virtual in both directions
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active cell
import { useVirtualizer } from "@tanstack/react-virtual";
import {
  type ClipboardEvent,
  type KeyboardEvent,
  memo,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { formatNumber } from "@/core/format";
import { CellDialog, CellText, Heading, longestShown } from "./Cells";
import { columnWidth } from "./columnWidth";
import styles from "./Grid.module.css";
import { type CellAt, moveCell } from "./movement";

/** Cells arrive as text, so that no number passes through a JavaScript float. */
export type Cell = string | null;

export interface GridColumn {
  name: string;
  type: string;
  numeric: boolean;
}

export type Order = "ascending" | "descending";

/** What a grid can do if its rows come from the server. */
export interface GridControls {
  sort?: { column: number; order: Order };
  onSort?: (column: number) => void;
  /** Fetches a cell that arrived cut, by its place in the whole table. */
  wholeCell?: (at: CellAt, signal: AbortSignal) => Promise<Cell>;
}

interface Props extends GridControls {
  label: string;
  columns: GridColumn[];
  rows: Cell[][];
  /** Where these rows start in the whole table, and how long that is, or -1 until it is counted. */
  offset: number;
  total: number;
}

const rowHeight = 28;
const headerHeight = 44;

/** One page of a table. Only the cells in view are in the document. */
export const Grid = memo(function Grid({
  label,
  columns,
  rows,
  offset,
  total,
  sort,
  onSort,
  wholeCell,
}: Props) {
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const [active, setActive] = useState<CellAt>({ row: 0, column: 0 });
  const [opened, setOpened] = useState(false);
  const gutter = 24 + 7 * formatNumber(offset + rows.length).length;

  const down = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    paddingStart: headerHeight,
    scrollPaddingStart: headerHeight,
    overscan: 8,
  });
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => columnWidth(columns[index] as GridColumn, rows, index),
    paddingStart: gutter,
    scrollPaddingStart: gutter,
    overscan: 3,
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: other cells need other widths
  useLayoutEffect(() => across.measure(), [across, columns, rows]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each page starts at its top
  useLayoutEffect(() => void scroller.current?.scrollTo({ top: 0 }), [offset, sort]);

  const shownRows = down.getVirtualItems();
  const shownColumns = across.getVirtualItems();
  const activeCell = rows[active.row]?.[active.column];
  const isCut = wholeCell !== undefined && (activeCell?.length ?? 0) > longestShown;
  const activeIsShown =
    shownRows.some(({ index }) => index === active.row) &&
    shownColumns.some(({ index }) => index === active.column);

  function onKeyDown(event: KeyboardEvent) {
    const last = { row: rows.length - 1, column: columns.length - 1 };
    const next = moveCell(active, last, event.key, event.ctrlKey || event.metaKey);
    if (next) {
      setActive(next);
      down.scrollToIndex(next.row);
      across.scrollToIndex(next.column);
    } else if (event.key === "Enter" && activeCell !== undefined) {
      setOpened(true);
    } else if (
      onSort &&
      event.key.toLowerCase() === "s" &&
      !event.ctrlKey &&
      !event.metaKey &&
      !event.altKey
    ) {
      onSort(active.column);
    } else {
      return;
    }
    event.preventDefault();
  }

  function onCopy(event: ClipboardEvent) {
    // The dialog fetches the rest of a cut cell, and offers to copy that.
    if (isCut) setOpened(true);
    else event.clipboardData.setData("text/plain", activeCell ?? "");
    event.preventDefault();
  }

  return (
    <>
      <div
        ref={scroller}
        className={styles.grid}
        role="grid"
        tabIndex={0}
        aria-label={label}
        aria-readonly
        aria-rowcount={total < 0 ? -1 : total + 1}
        aria-colcount={columns.length + 1}
        aria-activedescendant={activeIsShown ? id : undefined}
        onKeyDown={onKeyDown}
        onCopy={onCopy}
      >
        <div className={styles.sheet} style={{ width: across.getTotalSize(), height: down.getTotalSize() }}>
          <div className={styles.header} role="row" aria-rowindex={1} style={{ height: headerHeight }}>
            <div className={styles.number} role="columnheader" aria-colindex={1} style={{ width: gutter }}>
              #
            </div>
            {shownColumns.map(({ index, start, size }) => (
              <Heading
                key={index}
                column={columns[index] as GridColumn}
                order={sort?.column === index ? sort.order : undefined}
                {...{ index, start, size, onSort }}
              />
            ))}
          </div>
          {shownRows.map(({ index: row, start: top }) => (
            <div
              key={row}
              className={styles.row}
              role="row"
              aria-rowindex={offset + row + 2}
              style={{ top, height: rowHeight }}
            >
              <div className={styles.number} role="rowheader" aria-colindex={1} style={{ width: gutter }}>
                {formatNumber(offset + row + 1)}
              </div>
              {shownColumns.map(({ index: column, start, size }) => {
                const isActive = row === active.row && column === active.column;
                return (
                  <div
                    key={column}
                    id={isActive ? id : undefined}
                    className={styles.cell}
                    role="gridcell"
                    aria-colindex={column + 2}
                    aria-selected={isActive}
                    data-numeric={columns[column]?.numeric}
                    style={{ left: start, width: size }}
                    onPointerDown={() => setActive({ row, column })}
                    onDoubleClick={() => setOpened(true)}
                  >
                    <CellText cell={rows[row]?.[column] ?? null} />
                  </div>
                );
              })}
            </div>
          ))}
        </div>
      </div>
      {opened && (
        <CellDialog
          title={`${columns[active.column]?.name}, row ${formatNumber(offset + active.row + 1)}`}
          cell={activeCell ?? null}
          whole={isCut ? (signal) => wholeCell({ ...active, row: offset + active.row }, signal) : undefined}
          onClose={() => setOpened(false)}
        />
      )}
    </>
  );
});
