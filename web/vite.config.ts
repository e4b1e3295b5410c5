import optimizeLocales from "@react-aria/optimize-locales-plugin";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

/** The static page differs in its root component. */
const liteRoot = { "./features/shell/App": "/src/features/lite/App" };

export default defineConfig(({ mode }) => ({
  base: "./",
  plugins: [react(), { ...optimizeLocales.vite({ locales: ["en"] }), enforce: "pre" }],
  resolve: { tsconfigPaths: true, alias: mode === "lite" ? liteRoot : {} },
  build: {
    outDir: mode === "lite" ? "dist-lite" : "dist/app",
    // The oldest browsers with light-dark(), :has() and Promise.withResolvers.
    target: ["chrome123", "firefox121", "safari17.5"],
    // The Content-Security-Policy allows no data: fonts.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 1100,
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
  worker: { format: "es" },
  test: { include: ["src/**/*.test.ts"] },
}));
