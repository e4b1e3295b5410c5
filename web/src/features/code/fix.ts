import type { Fix } from "@/api/schema";

/** Returns text with a fix's edits made. They may come in any order. */
export function applyFix(text: string, { edits }: Fix): string {
  return edits
    .toSorted((a, b) => a.span.start - b.span.start)
    .reduceRight(
      (edited, { span, text }) => edited.slice(0, span.start) + text + edited.slice(span.end),
      text,
    );
}
