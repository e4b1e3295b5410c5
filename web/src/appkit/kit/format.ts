const numberFormats = new Map<string, Intl.NumberFormat>();

function numberFormat(as: string): Intl.NumberFormat {
  const named: Record<string, Intl.NumberFormatOptions> = {
    integer: { maximumFractionDigits: 0 },
    percent: { style: "percent", maximumFractionDigits: 1 },
  };
  const currency = /^[A-Z]{3}$/.test(as) && ({ style: "currency", currency: as } as const);
  const made =
    numberFormats.get(as) ??
    new Intl.NumberFormat(undefined, currency || (named[as] ?? { maximumFractionDigits: 2 }));
  numberFormats.set(as, made);
  return made;
}

/** Decimals and very large integers come as text. */
export const isNumeric = (value: unknown) =>
  typeof value === "number" || (typeof value === "string" && /^-?(0|[1-9]\d*)(\.\d+)?$/.test(value));

const day = /^\d{4}-\d\d-\d\d$/;

export function format(value: unknown, as?: string): string {
  if (value == null) return "";
  if (as === "date" || as === "datetime") {
    // A date with no time is that day everywhere.
    const moment = new Date(day.test(String(value)) ? `${value}T00:00` : (value as string));
    const timeStyle = as === "datetime" ? "short" : undefined;
    return Number.isNaN(+moment)
      ? String(value)
      : moment.toLocaleString(undefined, { dateStyle: "medium", timeStyle });
  }
  if (as && isNumeric(value)) return numberFormat(as).format(value as number);
  if (typeof value !== "number") return typeof value === "object" ? JSON.stringify(value) : String(value);
  // Left as it is, a year or an id reads better, and a small fraction is not rounded to nothing.
  if (Number.isInteger(value) && Math.abs(value) < 10_000) return String(value);
  return Math.abs(value) < 1 ? String(Number(value.toPrecision(4))) : numberFormat("number").format(value);
}

/** order_date as Order date. */
export const titleOf = (key: string) =>
  key.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
