import type { Cell, GridColumn } from "./Grid";

const sampledRows = 50;
const characterWidth = 8.5;
const padding = 26;
const narrowest = 72;
const widest = 360;

/** Guesses from its header and first cells how wide a column should be, without measuring the page. */
export function columnWidth(column: GridColumn, rows: Cell[][], index: number): number {
  const lengths = rows.slice(0, sampledRows).map((row) => row[index]?.length ?? 0);
  const longest = Math.max(column.name.length, column.type.length, ...lengths);
  return Math.min(Math.max(Math.ceil(longest * characterWidth) + padding, narrowest), widest);
}
