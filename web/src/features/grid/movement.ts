export interface CellAt {
  row: number;
  column: number;
}

const rowsPerLeap = 10;

/** Returns the cell that a key leads to, or undefined if the key does not move. */
export function moveCell(from: CellAt, last: CellAt, key: string, toCorner: boolean): CellAt | undefined {
  const moves: Record<string, Partial<CellAt>> = {
    ArrowUp: { row: from.row - 1 },
    ArrowDown: { row: from.row + 1 },
    ArrowLeft: { column: from.column - 1 },
    ArrowRight: { column: from.column + 1 },
    PageUp: { row: from.row - rowsPerLeap },
    PageDown: { row: from.row + rowsPerLeap },
    Home: toCorner ? { row: 0, column: 0 } : { column: 0 },
    End: toCorner ? last : { column: last.column },
  };
  if (!moves[key]) return undefined;
  const { row, column } = { ...from, ...moves[key] };
  return { row: clamp(row, last.row), column: clamp(column, last.column) };
}

function clamp(index: number, last: number): number {
  return Math.max(0, Math.min(index, last));
}
