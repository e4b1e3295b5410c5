// The browser's part of `task bench`, which gives it a folder of pipelines and reads figures.json from there.
import { openAsBlob } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import { App } from "./support/app";
import { expect, test } from "./support/fixtures";
import type { Server } from "./support/server";

declare global {
  interface Window {
    /** The page's language worker, and how long its first answer took. */
    spied: { worker: Worker; firstResult?: number };
    /** When the page first matched what `watch` waits for, and the last key or press before that. */
    watched: Promise<{ input: number; shown: number }>;
  }
}

const inWork = (name: string) => path.join(process.env.BENCH_WORK ?? "", name);
const quantile = (times: number[], share: number) =>
  times.toSorted((a, b) => a - b)[Math.floor(share * times.length)];
const betweenKeys = 120;

function spyOnWorker() {
  window.Worker = class extends Worker {
    constructor(url: string | URL, options?: WorkerOptions) {
      const start = performance.now();
      super(url, options);
      window.spied = { worker: this };
      this.addEventListener("message", () => {
        window.spied.firstResult ??= performance.now() - start;
      });
    }
  };
}

/** Runs in the page. It waits for an element that matches, and has other text than the one there now. */
function watch(selector: string) {
  const old = document.querySelector(selector)?.textContent;
  let input = 0;
  for (const type of ["keydown", "pointerdown"])
    addEventListener(type, (event) => (input = event.timeStamp), { capture: true, once: true });
  window.watched = new Promise((resolve) =>
    new MutationObserver((_, observer) => {
      const text = document.querySelector(selector)?.textContent;
      if (!text || text === old) return;
      observer.disconnect();
      resolve({ input, shown: performance.now() });
    }).observe(document, { subtree: true, childList: true, characterData: true }),
  );
}

async function timeUntil(page: Page, selector: string, act: () => Promise<void>) {
  await page.evaluate(watch, selector);
  await act();
  const { input, shown } = await page.evaluate(() => window.watched);
  return shown - input;
}

/** Signs in without loading the page, so that the browser's caches stay empty. */
async function connect(page: Page, server: Server) {
  await page.request.get(server.signInLink, { maxRedirects: 0 });
  const cookie = (await page.context().cookies()).map(({ name, value }) => `${name}=${value}`).join("; ");
  async function send(method: string, route: string, body?: Blob | object) {
    const type = body instanceof Blob ? "application/octet-stream" : "application/json";
    const response = await fetch(`${server.url}/api/${route}`, {
      method,
      headers: { cookie, origin: server.url, "content-type": type },
      body: body instanceof Blob ? body : JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
    return response.json();
  }
  return {
    send,
    upload: async (file: string) => send("POST", `files?name=${path.basename(file)}`, await openAsBlob(file)),
    async create(text: string) {
      const { id, version } = await send("POST", "pipelines", {});
      await send("PUT", `pipelines/${id}`, { base: version, after: { "pipeline.py": text } });
      const { facts } = await send("POST", `pipelines/${id}/facts`, { text });
      return {
        id,
        facts,
        files: (await send("GET", `pipelines/${id}`)).files,
        url: `${server.url}/#/pipelines/${id}`,
      };
    },
  };
}

/** Times calls from the page to the worker and back. */
async function timeCalls(page: Page, route: string, request: (round: number) => object) {
  const times: number[] = [];
  for (let round = 0; round < 21; round++) {
    const call = { id: -1, path: `/api/lang/${route}`, body: JSON.stringify(request(round)) };
    const time = await page.evaluate(async (call) => {
      const start = performance.now();
      window.spied.worker.postMessage(call);
      const { data } = await new Promise<MessageEvent>((resolve) =>
        window.spied.worker.addEventListener("message", resolve, { once: true }),
      );
      if (JSON.parse(data.body).status) throw new Error(data.body);
      return performance.now() - start;
    }, call);
    times.push(time);
    await page.waitForTimeout(betweenKeys);
  }
  return quantile(times, 0.5);
}

test("the editor's figures", async ({ page, server }) => {
  const figures: Record<string, number | undefined> = {};
  const app = new App(page);
  const api = await connect(page, server);
  await api.upload(inWork("chain.csv"));
  const typed = await api.create(await readFile(inWork("typed.py"), "utf8"));
  await page.addInitScript(spyOnWorker);

  await test.step("a first visit", async () => {
    const loaded = new Set<string>();
    page.context().on("request", (request) => loaded.add(request.url()));
    await page.goto(typed.url);
    await expect(app.steps.first()).toBeAttached();
    figures.firstResult = await page.evaluate(() => window.spied.firstResult);
    const urls = [...loaded];
    for (const [figure, ending] of Object.entries({ scripts: ".js", module: ".wasm" })) {
      figures[figure] = 0;
      for (const url of urls.filter((url) => url.endsWith(ending)))
        figures[figure] += gzipSync(await (await fetch(url)).arrayBuffer(), { level: 9 }).length / 1000;
    }
  });

  await test.step("typing", async () => {
    await app.showCode();
    await app.code.getByText('"amount"').nth(1).dblclick();
    await page.keyboard.press("ArrowRight");
    await page.waitForTimeout(2000);
    const times: number[] = [];
    for (const letter of "abcdefghijklmnopqrstuvwxyz".repeat(4)) {
      times.push(await timeUntil(page, ".cm-lintRange-error", () => page.keyboard.press(letter)));
      await page.waitForTimeout(betweenKeys);
      await page.keyboard.press("Backspace");
      await expect(page.locator(".cm-lintRange-error")).toHaveCount(0);
      await page.waitForTimeout(betweenKeys);
    }
    figures.keystroke = quantile(times, 0.95);
  });

  await test.step("diff and drift", async () => {
    await page.waitForTimeout(2000);
    const { files, facts } = typed;
    const withBound = (old: number, bound: number) => ({
      ...files,
      "pipeline.py": files["pipeline.py"].replace(`> ${old})`, `> ${bound})`),
    });
    figures.diff = await timeCalls(page, "diff", (round) => ({
      before: files,
      after: withBound(5, 100 + round),
      facts,
    }));
    const theirs = withBound(5, 50);
    figures.drift = await timeCalls(page, "merge", (round) => ({
      base: files,
      ours: withBound(9, 200 + round),
      theirs,
      facts,
      unless_drifted: true,
    }));
  });

  await test.step("suggestions", async () => {
    const { files, facts } = typed;
    const { graph } = await api.send("POST", "lang/check", { files, facts });
    const formula = graph.nodes.findLast(({ op }: { op: string }) => op === "with_columns").id;
    figures.formulas = await timeCalls(page, "formulas", () => ({
      files,
      facts,
      node: formula,
      field: "exprs",
    }));
    await page.getByRole("application", { name: "Canvas" }).press("ArrowDown");
    await page.waitForTimeout(2000);
    const times: number[] = [];
    for (let round = 0; round < 21; round++) {
      times.push(
        await timeUntil(page, "[aria-label='Next steps'] [role=option]", () => page.keyboard.press("n")),
      );
      await page.waitForTimeout(betweenKeys);
      await page.keyboard.press("Escape");
      await page.waitForTimeout(betweenKeys);
    }
    figures.nextSteps = quantile(times, 0.5);
  });

  await test.step("opening", async () => {
    const opened = await api.create(await readFile(inWork("opened.py"), "utf8"));
    await page.addInitScript(watch, "[role=application] [role=group]");
    const times: number[] = [];
    for (let round = 0; round < 5; round++) {
      await page.goto("about:blank");
      await page.goto(opened.url);
      times.push((await page.evaluate(() => window.watched)).shown);
      await page.waitForTimeout(1000);
    }
    figures.opening = quantile(times, 0.5);
  });

  await test.step("first rows", async () => {
    await api.upload(process.env.BENCH_ORDERS ?? "");
    const names = ["a", "b", "c", "d", "e"];
    const filters = names.map((name, i) => `${name} = orders.filter(ff.col("quantity") == ${i + 1})`);
    const lines = [
      "import flowfile as ff",
      'orders = ff.read_csv("orders.csv")',
      ...filters,
      "top = orders.head()",
    ];
    await page.goto((await api.create(lines.join("\n"))).url);
    await expect(app.rows.getByRole("gridcell").first()).toBeVisible();
    // A file is known once its rows have been counted.
    const counted = page.getByRole("application", { name: "Canvas" }).getByText(/\d.* rows$/);
    await expect(counted.first()).toBeAttached({ timeout: 300_000 });
    const times: number[] = [];
    for (const name of names) {
      await page.waitForTimeout(3000);
      times.push(await timeUntil(page, "[role=row]:has([role=gridcell])", () => app.step(name).click()));
    }
    figures.firstRows = quantile(times, 0.5);
  });

  await writeFile(inWork("figures.json"), JSON.stringify(figures));
});
