// Opens one page for the section `scale` of `task bench`, on a server which that has filled.
import { record } from "./support/figures";
import { test } from "./support/fixtures";

const { BENCH_SIGN_IN = "", BENCH_PAGE = "", BENCH_SELECTOR = "", BENCH_ROUNDS } = process.env;

test("a page, until it is drawn and idle", async ({ context }) => {
  await context.request.get(BENCH_SIGN_IN, { maxRedirects: 0 });
  // Round 0 fills the browser's caches.
  for (let round = 0; round <= Number(BENCH_ROUNDS); round++) {
    const page = await context.newPage();
    const devtools = await context.newCDPSession(page);
    await devtools.send("Performance.enable");
    await page.goto(BENCH_PAGE);
    await page.waitForFunction((selector) => {
      const [css = "", text = ""] = selector.split(" with ");
      return document.querySelector(css)?.textContent.includes(text);
    }, BENCH_SELECTOR);
    const wall = await page.evaluate(
      () => new Promise<number>((resolve) => requestIdleCallback(() => resolve(performance.now()))),
    );
    const { metrics } = await devtools.send("Performance.getMetrics");
    const metric = (wanted: string) => metrics.find(({ name }) => name === wanted)?.value ?? Number.NaN;
    await page.close();
    if (round === 0) continue;
    await record("wall", wall);
    await record("cpu", 1000 * metric("ProcessTime"));
    await record("heapMB", metric("JSHeapTotalSize") / 1e6);
  }
});
