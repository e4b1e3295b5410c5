import path from "node:path";
import which from "which";

export const root = path.resolve(import.meta.dirname, "../../..");

export const binary = process.env.HEADRACE_BIN ?? path.join(root, "bin", "headrace");

export const chromium = ["chromium", "chromium-browser", "google-chrome"]
  .map((name) => which.sync(name, { nothrow: true }))
  .find((found) => found !== null);
