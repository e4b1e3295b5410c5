// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot be virtual in both directions
// biome-ignore-all lint/a11y/useFocusableInteractive: the grid holds the focus, and names its active cell
// biome-ignore-all lint/a11y/useKeyWithClickEvents: the grid handles the keys
import { useQuery } from "@tanstack/react-query";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useId } from "react";
import { CodeBlock } from "@/ui/CodeBlock";
import { Dialog } from "@/ui/Dialog";
import { Loading, Notice } from "@/ui/Status";
import type { Cell, GridColumn, Order } from "./Grid";
import styles from "./Grid.module.css";

export const longestShown = 200;

interface HeadingProps {
  column: GridColumn;
  index: number;
  start: number;
  size: number;
  order?: Order;
  onSort?: (column: number) => void;
}

export function Heading({ column, index, start, size, order, onSort }: HeadingProps) {
  return (
    <div
      className={styles.heading}
      role="columnheader"
      aria-colindex={index + 2}
      aria-sort={onSort && (order ?? "none")}
      title={onSort ? `${column.name}\nClick, or press S in the column, to sort` : column.name}
      data-numeric={column.numeric}
      style={{ left: start, width: size }}
      onClick={() => onSort?.(index)}
    >
      <strong className="truncate">{column.name}</strong> <code className="truncate">{column.type}</code>
      {order && (order === "ascending" ? <ArrowUp /> : <ArrowDown />)}
    </div>
  );
}

export function CellText({ cell }: { cell: Cell }) {
  if (cell === null) return <span className={styles.null}>null</span>;
  const start = cell.slice(0, longestShown).replaceAll("\n", "↵");
  return cell.length > longestShown ? `${start}…` : start;
}

interface DialogProps {
  title: string;
  cell: Cell;
  /** Fetches all of a cell that arrived cut. */
  whole?: (signal: AbortSignal) => Promise<Cell>;
  onClose: () => void;
}

export function CellDialog({ title, cell, whole, onClose }: DialogProps) {
  const { data, error } = useQuery({
    queryKey: ["cell", useId()],
    queryFn: ({ signal }) => whole?.(signal) ?? cell,
    initialData: whole ? undefined : cell,
    gcTime: 0,
  });
  return (
    <Dialog title={title} size="large" onClose={onClose}>
      {error && <Notice tone="danger">{error.message}</Notice>}
      {!error && data === undefined && <Loading>Loading the whole value…</Loading>}
      {data !== undefined && (data ? <CodeBlock label="Value" text={data} /> : <CellText cell={data} />)}
    </Dialog>
  );
}
