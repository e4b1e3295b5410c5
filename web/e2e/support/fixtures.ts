import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base, expect } from "@playwright/test";
import { App } from "./app";
import { modelKey, ScriptedModel } from "./model";
import { chromium } from "./programs";
import { SubPathProxy } from "./proxy";
import { Server } from "./server";

interface Fixtures {
  /** Puts the server behind a proxy at a sub-path. BEHIND_PROXY=1 does so for every test. */
  behindProxy: boolean;
  /** Lets the code in an app's frame throw, and run into its policy. */
  appsMayFail: boolean;
  server: Server;
  /** The page, signed in to a new server that has no model. */
  app: App;
  /** A model that is running, which the server has not been told of. */
  spareModel: ScriptedModel;
  /** A model that the server uses. */
  model: ScriptedModel;
}

export const test = base.extend<Fixtures>({
  browser: [
    async ({ playwright, launchOptions }, use) => {
      const missing = "Chromium is not on PATH";
      if (!chromium && process.env.HEADRACE_NO_SKIP === "1") throw new Error(missing);
      if (!chromium) console.warn(`Skipped: ${missing}`);
      base.skip(!chromium, missing);
      const browser = await playwright.chromium.launch(launchOptions);
      await use(browser);
      await browser.close();
    },
    { scope: "worker" },
  ],

  behindProxy: [process.env.BEHIND_PROXY === "1", { option: true }],
  appsMayFail: [false, { option: true }],

  // Every test also holds that the page throws nothing, keeps to its policy, and calls no other host.
  async server({ context, behindProxy, appsMayFail }, use) {
    const dir = await mkdtemp(path.join(tmpdir(), "headrace-e2e-"));
    const proxy = behindProxy ? new SubPathProxy() : undefined;
    await proxy?.start();
    const server = new Server(dir, proxy);
    const faults: string[] = [];
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    context.on(
      "console",
      (entry) => entry.text().includes("Content Security Policy") && faults.push(entry.text()),
    );
    context.on(
      "request",
      (request) => new URL(request.url()).origin !== new URL(server.url).origin && faults.push(request.url()),
    );
    await server.start();
    await use(server);
    await server.stop();
    await rm(dir, { recursive: true });
    const isApps = (fault: string) => /\bapp\.js:|Content Security Policy|\?probe/.test(fault);
    expect(faults.filter((fault) => !(appsMayFail && isApps(fault)))).toEqual([]);
  },

  async app({ page, server }, use) {
    const app = new App(page);
    await page.goto(server.signInLink);
    await expect(app.steps.first()).toBeVisible();
    await use(app);
  },

  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  async spareModel({}, use) {
    const model = new ScriptedModel();
    await model.start();
    await use(model);
    model.stop();
  },

  async model({ app, spareModel: model }, use) {
    await app.button("Connect a model").click();
    await app.fillModelSettings(model.url, modelKey);
    await app.button("Save").click();
    await expect(app.page.getByRole("dialog")).toBeHidden();
    await use(model);
  },
});

export { expect };
