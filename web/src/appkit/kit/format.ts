/** Two decimals, or more where they would round a small number to nothing. */
const plain = {
  maximumFractionDigits: 2,
  maximumSignificantDigits: 3,
  roundingPriority: "morePrecision",
} as const;

const numberFormats = new Map<string, Intl.NumberFormat>();

function numberFormat(as: string): Intl.NumberFormat {
  const named: Record<string, Intl.NumberFormatOptions> = {
    integer: { maximumFractionDigits: 0 },
    percent: { style: "percent", maximumFractionDigits: 1 },
  };
  const currency = /^[A-Z]{3}$/.test(as) && ({ style: "currency", currency: as } as const);
  const made = numberFormats.get(as) ?? new Intl.NumberFormat(undefined, currency || (named[as] ?? plain));
  numberFormats.set(as, made);
  return made;
}

/** A database's decimals come as text. */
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
  if (as ? isNumeric(value) : typeof value === "number")
    return numberFormat(as ?? "number").format(value as number);
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

/** order_date as Order date. */
export const titleOf = (key: string) =>
  key.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
