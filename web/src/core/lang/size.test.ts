import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";

// It catches a heavy import. docs/lite.md says what the module's size is made of.
test("the language module gzips to under 3.4 MB", { timeout: 60_000 }, () => {
  const module = readFileSync(new URL("../../generated/lang.wasm", import.meta.url));
  expect(gzipSync(module, { level: 9 }).length).toBeLessThan(3_400_000);
});
