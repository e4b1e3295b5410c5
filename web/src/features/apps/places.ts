import { originalPositionFor, TraceMap } from "@jridgewell/trace-mapping";
import type { Bundle, Span } from "@/api/schema";

/** Somewhere in an app's files. */
export interface Place {
  file: string;
  line?: number;
  span?: Span;
}

/** The map that was read last. */
let latest: { text: string; map: TraceMap } | undefined;

/** Finds the first of the app's own lines in the stack of an error. */
export function placeOf(stack: string | undefined, bundle: Bundle | undefined): Place | undefined {
  if (!stack || !bundle?.map) return undefined;
  if (latest?.text !== bundle.map) latest = { text: bundle.map, map: new TraceMap(bundle.map) };
  const { map } = latest;
  for (const [, row, column] of stack.matchAll(/app\.js:([1-9]\d*):([1-9]\d*)/g)) {
    const { source, line } = originalPositionFor(map, { line: Number(row), column: Number(column) - 1 });
    if (source?.startsWith("app:")) return { file: decodeURI(source.slice("app:".length)), line };
  }
}

export const spell = ({ file, line }: Place) => (line ? `${file}:${line}` : file);

/** Where the code of a line starts. */
export function spanOfLine(text: string, line: number): Span {
  const lines = text.split("\n");
  const start =
    lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0) +
    Math.max(0, lines[line - 1]?.search(/\S/) ?? 0);
  return { start, end: start };
}
