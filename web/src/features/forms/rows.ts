import type { FormControl, FormTable, FormValue } from "@/api/schema";
import { familyOf, fitting, withItem } from "./context";

/** The name that a row's choice proposes for its result. */
function proposedName({ parts = [] }: FormControl, { items: [column, choice] = [] }: FormValue) {
  const name = parts[1]?.options?.find(({ id }) => id === choice?.text)?.name;
  if (!name?.includes("{}")) return name;
  return column?.text && !column.as ? name.replace("{}", () => column.text ?? "") : undefined;
}

/** A row with one cell changed, and with the cells that follow from it filled in as the form proposes. */
export function withCell(
  control: FormControl,
  table: FormTable | undefined,
  row: FormValue,
  at: number,
  cell: FormValue,
) {
  let changed = withItem(row, at, cell);
  const cellAt = (i: number) => changed.items?.[i] ?? {};
  const parts = control.parts ?? [];
  if (at === 0 && cell.text) {
    parts.forEach(({ kind, options }, i) => {
      const fit = fitting(options, familyOf(table, cell));
      const stays = cellAt(i).as || fit.some(({ id }) => id === cellAt(i).text);
      if (kind === "choice" && !stays) changed = withItem(changed, i, { text: fit[0]?.id });
    });
    const partner = control.suggested?.find(({ items }) => items?.[0]?.text === cell.text)?.items?.[1];
    if (partner && !cellAt(1).text) changed = withItem(changed, 1, partner);
  }
  const last = parts.length - 1;
  const name = proposedName(control, changed);
  const wasProposed = (row.items?.[last]?.text || undefined) === proposedName(control, row);
  return at < last && name && wasProposed ? withItem(changed, last, { text: name }) : changed;
}

/** Ticks or unticks columns, in a list of them or of rows that start with one. */
export function withColumns(value: FormValue, names: string[], ticked: boolean, asRows: boolean): FormValue {
  const items = value.items ?? [];
  if (ticked)
    return { items: [...items, ...names.map((text) => (asRows ? { items: [{ text }] } : { text }))] };
  const dropped = new Set(names);
  return { items: items.filter((item) => !dropped.has(columnIn(item))) };
}

export function columnIn(item: FormValue): string {
  const { as, text = "" } = item.items?.[0] ?? item;
  return as ? "" : text;
}
