import { saveFile } from "@/core/download";
import { codeOf, withCode } from "@/core/draft/files";
import type { Kept } from "@/core/draft/local";

/** Far above any pipeline with its facts, and within what local storage holds. */
const mostBytes = 4 << 20;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function parse(name: string, text: string): Record<string, unknown> {
  try {
    const parsed: unknown = JSON.parse(text);
    if (isRecord(parsed)) return parsed;
  } catch {
    // It is refused below, with the file's name.
  }
  throw new Error(`${name} is not a JSON object.`);
}

/**
 * Reads a pipeline from files that were chosen together: its code, with its layout.json or charts.json
 * if wanted, or JSON that has `files`, `facts` or both, as the server gives for a pipeline.
 */
export async function readPipeline(chosen: File[]): Promise<Kept> {
  const read: Kept = { path: "", files: {}, facts: {} };
  if (chosen.filter(({ name }) => name.endsWith(".py")).length > 1)
    throw new Error("Choose one .py file at a time.");
  for (const file of chosen) {
    const { name, size } = file;
    if (!/\.(py|json)$/.test(name))
      throw new Error(`${name} is not a .py or .json file. This page reads no data.`);
    if (size > mostBytes) throw new Error(`${name} is larger than 4 MB.`);
    // File.text would drop a byte order mark, and the download would then differ.
    const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(await file.arrayBuffer());
    if (name.endsWith(".py"))
      Object.assign(read, { path: name.slice(0, -3), files: withCode(read.files, text) });
    else if (name === "layout.json" || name === "charts.json") read.files[name] = text;
    else takeWhole(read, name, parse(name, text));
  }
  if (!("pipeline.py" in read.files))
    throw new Error("There is no code in that. Choose the pipeline's .py file too.");
  return read;
}

function takeWhole(read: Kept, name: string, { path, files = {}, facts = {} }: Record<string, unknown>) {
  if (!isRecord(files) || !isRecord(facts) || Object.values(files).some((text) => typeof text !== "string"))
    throw new Error(`${name} is not a pipeline from Headrace.`);
  read.path ||= typeof path === "string" ? path : name.replace(/\.json$/, "");
  read.files = { ...(files as Kept["files"]), ...read.files };
  read.facts = { ...read.facts, ...(facts as Kept["facts"]) };
}

export function downloadCode({ path, files }: Kept) {
  saveFile(`${path}.py`, new Blob([codeOf(files)], { type: "text/x-python" }));
}

/** Downloads the code with its layout and what is known of its columns, for the static page to open. */
export function downloadWhole({ path, files, facts }: Kept) {
  saveFile(`${path}.json`, new Blob([JSON.stringify({ path, files, facts })], { type: "application/json" }));
}
