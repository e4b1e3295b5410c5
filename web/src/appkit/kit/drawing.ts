import type { Drawing, Point } from "@/api/schema";
import type { Props, Row } from "./declared";
import { format, isNumeric, titleOf } from "./format";

export type ChartSpec = Omit<Props<"Chart">, "rows" | "height">;

/** As many as there are colours. The rest are drawn as one. */
const mostSeries = 8;
const moment = /^\d{4}-\d\d-\d\d/;

/** Numbers the values in the order in which they come. */
function numbering(all: string[], most = Number.POSITIVE_INFINITY) {
  const distinct = [...new Set(all)];
  const names = distinct.length > most ? [...distinct.slice(0, most - 1), "Other"] : distinct;
  const numbers = new Map(names.map((name, index) => [name, index]));
  return { names, of: (name: string) => numbers.get(name) ?? most - 1 };
}

const labelOf = (value: unknown) =>
  value == null ? "(none)" : typeof value === "number" ? String(value) : format(value);

/** Sums the rows into what the charts of pipelines are drawn from. */
export function drawingOf(rows: Row[], { kind = "bar", x, y, series, stacked }: ChartSpec): Drawing {
  const measures = [y ?? []].flat();
  const missing = [x, ...measures, series].find(
    (key) => key !== undefined && !rows.some((row) => key in row),
  );
  if (missing !== undefined)
    throw new Error(
      `The chart's rows have no column "${missing}". They have: ${Object.keys(rows[0] ?? {}).join(", ")}.`,
    );

  const xs = rows.map((row) => row[x]).filter((value) => value != null);
  const continuous = kind === "line" || kind === "scatter";
  const isNumber =
    continuous && xs.every(kind === "scatter" ? isNumeric : (value) => typeof value === "number");
  const isMoment = continuous && xs.every((value) => moment.test(String(value)));
  const scale = isNumber ? "number" : isMoment ? "moment" : "category";

  const cells = rows.flatMap((row) =>
    (y ? measures : [undefined]).flatMap((measure) => {
      const value = measure === undefined ? 1 : Number(row[measure] ?? Number.NaN);
      const name = [series && labelOf(row[series]), measures.length > 1 && titleOf(measure ?? "")]
        .filter(Boolean)
        .join(", ");
      return Number.isFinite(value) && (scale === "category" || row[x] != null)
        ? { label: labelOf(row[x]), name, value }
        : [];
    }),
  );
  const labels = cells.map(({ label }) => label);
  // Months and days go in order. Other categories keep the order of the rows.
  const categories = numbering(
    labels.every((label) => /^\d{4}-\d\d/.test(label)) ? labels.toSorted() : labels,
  );
  const groups = numbering(
    cells.map(({ name }) => name),
    mostSeries,
  );
  const places = {
    category: categories.of,
    number: Number,
    moment: (label: string) => Date.parse(/[T ][\d:.]+$/.test(label) ? `${label.replace(" ", "T")}Z` : label),
  };

  const points = new Map<string | number, Point>();
  for (const [index, { label, name, value }] of cells.entries()) {
    const key = kind === "scatter" ? index : `${groups.of(name)} ${label}`;
    const point = points.get(key) ?? { label, x: places[scale](label), y: 0, series: groups.of(name) };
    points.set(key, { ...point, y: point.y + value });
  }
  return {
    kind: kind === "pie" ? "bar" : kind,
    scale,
    stacked,
    points: [...points.values()].sort((a, b) => a.x - b.x),
    categories: scale === "category" ? categories.names : undefined,
    series: groups.names.some(Boolean) ? groups.names : undefined,
    x_title: titleOf(x),
    y_title: y ? measures.map(titleOf).join(", ") : "Rows",
  };
}
