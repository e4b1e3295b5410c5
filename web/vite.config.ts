import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import optimizeLocales from "@react-aria/optimize-locales-plugin";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vitest/config";

/** The static page differs in its root component. */
const liteRoot = { "./features/shell/App": "/src/features/lite/App" };

/** Writes NAME.gz beside the code and styles, for the server to send: the module takes too long to compress on request. */
const precompress: Plugin = {
  name: "precompress",
  async writeBundle({ dir = "" }, bundle) {
    const names = Object.keys(bundle).filter((name) => /\.(js|css|wasm)$/.test(name));
    await Promise.all(
      names.map(async (name) => {
        const file = path.join(dir, name);
        await writeFile(`${file}.gz`, await promisify(gzip)(await readFile(file), { level: 9 }));
      }),
    );
  },
};

export default defineConfig(({ mode }) => ({
  base: "./",
  plugins: [
    react(),
    { ...optimizeLocales.vite({ locales: ["en"] }), enforce: "pre" },
    mode !== "lite" && precompress,
  ],
  resolve: { tsconfigPaths: true, alias: mode === "lite" ? liteRoot : {} },
  build: {
    outDir: mode === "lite" ? "dist-lite" : "dist/app",
    // The oldest browsers with light-dark(), :has() and Promise.withResolvers.
    target: ["chrome123", "firefox121", "safari17.5"],
    // The Content-Security-Policy allows no data: fonts.
    assetsInlineLimit: 0,
    // Only the entry lists what to preload: the lists for all the lazy pages would weigh on the first load.
    modulePreload: { resolveDependencies: (_, files, { hostId }) => (hostId.includes("index") ? files : []) },
    chunkSizeWarningLimit: 1100,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  worker: { format: "es" },
  test: { include: ["src/**/*.test.ts"] },
}));
