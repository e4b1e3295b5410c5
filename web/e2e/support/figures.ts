// `task bench` gives the browser's tests a folder, and reads their figures from there.
import { appendFile } from "node:fs/promises";
import path from "node:path";

export const inWork = (name: string) => path.join(process.env.BENCH_WORK ?? "", name);
export const record = (figure: string, sample: number) =>
  appendFile(inWork("samples.jsonl"), `${JSON.stringify({ figure, sample })}\n`);
