import { isSafeNumber, LosslessNumber, parse, stringify } from "lossless-json";
import { unwrap } from "@/api/errors";

/** A number that a JavaScript float would change keeps its digits, as a LosslessNumber. */
export function parseJson(text: string): unknown {
  return parse(text, null, {
    parseNumber: (digits) => (isSafeNumber(digits) ? Number(digits) : new LosslessNumber(digits)),
    onDuplicateKey: ({ newValue }) => newValue,
  });
}

export function toJson(value: unknown, indent?: number): string {
  return stringify(value, null, indent) ?? "";
}

/** Options for a call of the API whose request or answer holds a user's values. */
export const losslessly = { parseAs: "text", bodySerializer: (body: unknown) => toJson(body) } as const;

/** `unwrap` for a call that was made `losslessly`. */
export async function unwrapLosslessly<T>(call: Parameters<typeof unwrap<string>>[0]): Promise<T> {
  return parseJson(await unwrap(call)) as T;
}

export function isNumber(value: unknown): value is number | LosslessNumber {
  return typeof value === "number" || value instanceof LosslessNumber;
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !isNumber(value);
}

/** The members of a list or an object, or nothing for any other value. */
export function membersOf(value: unknown): [string, unknown][] {
  return Array.isArray(value) || isRecord(value) ? Object.entries(value) : [];
}

/** A value on one short line. */
export function glimpse(value: unknown, longest = 80): string {
  if (Array.isArray(value)) return `[${value.length} ${value.length === 1 ? "item" : "items"}]`;
  const text = isRecord(value)
    ? `{${Object.keys(value).slice(0, 20).join(", ")}}`
    : toJson(typeof value === "string" ? value.slice(0, longest) : value);
  return text.length > longest ? `${text.slice(0, longest)}…` : text;
}
