import { ownKey } from "@/api/client";
import type { FormValue } from "@/api/schema";

/** A value that is still being typed, or that a mistake keeps out of the code. It holds while the field's code is `code`. */
interface Unwritten {
  value: FormValue;
  code: string;
}

/** The browser's place for one field's unwritten value, which outlasts the form and the page. */
export function unwrittenOf(pipeline: string, node: string, field: string) {
  const key = ownKey(`headrace.unwritten.${pipeline} ${node} ${field}`);
  return {
    get: (): Unwritten | null => JSON.parse(localStorage.getItem(key) ?? "null"),
    set(unwritten: Unwritten | undefined) {
      try {
        if (unwritten) localStorage.setItem(key, JSON.stringify(unwritten));
        else localStorage.removeItem(key);
      } catch {
        // Storage is full, so it lasts only as long as the form.
      }
    },
  };
}
