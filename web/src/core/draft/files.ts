import type { Item } from "@/api/schema";

/** An item's contents. Beside a pipeline's code are its step ids and positions, which only the language service reads. */
export type Files = Item["files"];

export function codeOf(files: Files): string {
  return files["pipeline.py"] ?? "";
}

export function withCode(files: Files, code: string): Files {
  return { ...files, "pipeline.py": code };
}

export function withLayout(files: Files, layout: string): Files {
  return { ...files, "layout.json": layout };
}

export function sameFiles(a: Files, b: Files): boolean {
  return Object.keys({ ...a, ...b }).every((name) => a[name] === b[name]);
}

/** Leaves out a pipeline's layout, which checking changes without any edit. */
export function sameContent(a: Files, b: Files): boolean {
  return sameFiles(withLayout(a, ""), withLayout(b, ""));
}
