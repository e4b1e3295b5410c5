import type { Type } from "@/api/schema";

/** How a column's type is written in a header. */
export function typeLabel({ kind, elem, precision, scale = 0, zone }: Type): string {
  if (elem) return `${kind}(${typeLabel(elem)})`;
  if (precision) return `${kind}(${precision}, ${scale})`;
  return zone ? `${kind}(${zone})` : kind || "Unknown";
}

export function alignsRight({ kind }: Type): boolean {
  return /^(U?Int|Float|Decimal)/.test(kind);
}
