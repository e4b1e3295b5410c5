import type { Cell, GridColumn } from "../grid/Grid";
import { isNumber, isRecord, toJson } from "./json";

const mostColumns = 500;

export function typeOf(value: unknown): string {
  if (value === null || value === undefined) return "null";
  if (isNumber(value)) return "number";
  return Array.isArray(value) ? "list" : typeof value;
}

/** Lays a list of objects out as a table. */
export function tableOf(value: unknown): { columns: GridColumn[]; rows: Cell[][] } | undefined {
  if (!Array.isArray(value) || !value.every(isRecord)) return undefined;
  const types = new Map<string, string>();
  for (const row of value) {
    for (const [name, cell] of Object.entries(row)) {
      const [known = "null", type] = [types.get(name), typeOf(cell)];
      types.set(name, known === "null" ? type : type === "null" || type === known ? known : "mixed");
    }
  }
  if (types.size === 0 || types.size > mostColumns) return undefined;
  const columns = [...types].map(([name, type]) => ({ name, type, numeric: type === "number" }));
  const cellOf = (cell: unknown) =>
    typeof cell === "string" ? cell : typeOf(cell) === "null" ? null : toJson(cell);
  return {
    columns,
    rows: value.map((row) =>
      columns.map(({ name }) => (Object.hasOwn(row, name) ? cellOf(row[name]) : null)),
    ),
  };
}
