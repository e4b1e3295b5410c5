import optimizeLocales from "@react-aria/optimize-locales-plugin";
import react from "@vitejs/plugin-react";
import { defineConfig, type Plugin } from "vitest/config";

/** The static page is index.html with another script. */
const litePage: Plugin = {
  name: "lite page",
  transformIndexHtml: { order: "pre", handler: (html) => html.replace("/src/main.tsx", "/src/lite.tsx") },
};

export default defineConfig(({ mode }) => ({
  base: "./",
  plugins: [react(), { ...optimizeLocales.vite({ locales: ["en"] }), enforce: "pre" }, mode === "lite" && litePage],
  resolve: { tsconfigPaths: true },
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
