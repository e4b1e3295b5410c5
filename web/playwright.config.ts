import { defineConfig } from "@playwright/test";
import { chromium } from "./e2e/support/programs";

export default defineConfig({
  testDir: "e2e",
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  // Two browsers and their servers may share two cores.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  retries: process.env.CI ? 1 : 0,
  use: {
    viewport: { width: 1440, height: 900 },
    locale: "en-GB",
    reducedMotion: "reduce",
    actionTimeout: 30_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromium,
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-gpu",
        "--disable-quic",
        "--disable-sync",
        "--no-first-run",
        // Whatever Chromium still tries to look up fails at once, without leaving the machine.
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    },
  },
  projects: [
    { name: "tests", testMatch: "*.spec.ts" },
    { name: "screenshot", testMatch: "screenshot.ts", use: { deviceScaleFactor: 1.25 } },
    {
      name: "bench",
      testMatch: ["bench.ts", "scale.ts"],
      timeout: 300_000,
      expect: { timeout: 60_000 },
    },
  ],
});
