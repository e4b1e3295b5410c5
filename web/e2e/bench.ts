// The browser's part of `task bench`, which gives it a folder of pipelines and reads the figures from there.
import { readFile } from "node:fs/promises";
import type { Browser, Page } from "@playwright/test";
import { Api } from "./support/api";
import { App } from "./support/app";
import { inWork, record } from "./support/figures";
import { expect, test } from "./support/fixtures";
import { callWorker, quietNetwork, spyOnWorker, timeUntil, watch } from "./support/timing";

const rounds = 5;
const betweenKeys = 120;
const step = "[role=application] [role=group]";

async function createChain(api: Api, name: string) {
  await api.upload(inWork("chain.csv"));
  return api.create(await readFile(inWork(name), "utf8"));
}

/** Gives each round a signed-in page whose caches are empty. */
async function onFirstVisits(browser: Browser, signedIn: Page, visit: (page: Page) => Promise<void>) {
  for (let round = 0; round < rounds; round++) {
    const context = await browser.newContext({ storageState: await signedIn.context().storageState() });
    await visit(await context.newPage());
    await context.close();
  }
}

test("sizes, as sent", async ({ page, server }) => {
  const { url } = await createChain(await Api.signIn(page, server), "typed.py");
  const loaded = new Set<string>();
  page.context().on("request", (request) => loaded.add(request.url()));
  await page.goto(url);
  await expect(new App(page).rows.getByRole("grid")).toBeVisible();
  for (const [figure, ending] of Object.entries({ scripts: ".js", module: ".wasm" })) {
    const files = [...loaded].filter((file) => file.endsWith(ending));
    const answers = await Promise.all(files.map((file) => page.request.head(file)));
    const bytes = answers.reduce((sum, answer) => sum + Number(answer.headers()["content-length"]), 0);
    await record(figure, bytes / 1000);
  }
});

test("the first result", async ({ browser, page, server }) => {
  const { url, files, facts } = await createChain(await Api.signIn(page, server), "typed.py");
  await onFirstVisits(browser, page, async (fresh) => {
    await fresh.addInitScript(spyOnWorker, { files, facts });
    await fresh.goto(url);
    await record("firstResult", await fresh.evaluate(() => window.spied.firstResult));
  });
});

test("opening", async ({ browser, page, server }) => {
  const { url } = await createChain(await Api.signIn(page, server), "opened.py");
  await onFirstVisits(browser, page, async (fresh) => {
    const quiet = quietNetwork(fresh);
    await fresh.addInitScript(watch, { selector: step });
    for (const figure of ["firstOpening", "opening"]) {
      await fresh.goto(url);
      await record(figure, (await fresh.evaluate(() => window.watched)).shown);
      await quiet();
      await fresh.goto("about:blank");
    }
  });
});

test("typing, diff, drift and suggestions", async ({ page, server }) => {
  const { url, files, facts, graph } = await createChain(await Api.signIn(page, server), "typed.py");
  const app = new App(page);
  const quiet = quietNetwork(page);
  await page.addInitScript(spyOnWorker, undefined);
  await page.goto(url);
  await app.showCode();
  await app.code.getByText('"amount"').nth(1).dblclick();
  await page.keyboard.press("ArrowRight");
  await quiet();
  // A letter misspells a column of the fifth step, and Backspace mends it. No misspelling comes twice.
  for (const letter of "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ") {
    for (const key of [letter, "Backspace"]) {
      const awaited = { selector: ".cm-lintRange-error", gone: key === "Backspace" };
      await record("keystroke", await timeUntil(page, awaited, () => page.keyboard.press(key)));
      await page.waitForTimeout(betweenKeys);
    }
  }

  await quiet();
  const withBound = (old: number, bound: number) => ({
    ...files,
    "pipeline.py": files["pipeline.py"].replace(`> ${old})`, `> ${bound})`),
  });
  const proposal = { base: files, theirs: withBound(5, 50), facts, unless_drifted: true };
  const formula = graph.nodes.findLast(({ op }) => op === "with_columns")?.id;
  for (let bound = 100; bound <= 120; bound++) {
    // The diff and the drift are each of a text that the worker has not seen.
    const calls: [figure: string, route: string, request: object][] = [
      ["diff", "diff", { before: files, after: withBound(5, bound), facts }],
      ["drift", "merge", { ...proposal, ours: withBound(9, bound) }],
      ["formulas", "formulas", { files, facts, node: formula, field: "exprs" }],
    ];
    for (const [figure, route, request] of calls) {
      await record(figure, await callWorker(page, route, request));
      await page.waitForTimeout(betweenKeys);
    }
  }

  await page.getByRole("application", { name: "Canvas" }).press("ArrowDown");
  await quiet();
  for (let round = 0; round < 21; round++) {
    const ghosts = { selector: "[aria-label='Next steps'] [role=option]" };
    await record("nextSteps", await timeUntil(page, ghosts, () => page.keyboard.press("n")));
    await page.waitForTimeout(betweenKeys);
    await page.keyboard.press("Escape");
    await page.waitForTimeout(betweenKeys);
  }
});

test("first rows", async ({ page, server }) => {
  const api = await Api.signIn(page, server);
  await api.upload(process.env.BENCH_ORDERS ?? "");
  const filters = Array.from({ length: rounds }, (_, i) => `.filter(ff.col("quantity") > ${15 + i})`);
  const code = `import flowfile as ff\norders = ff.read_csv("orders.csv")\nkept = orders${filters.join("")}.head()`;
  const app = new App(page);
  const quiet = quietNetwork(page);
  await page.goto((await api.create(code)).url);
  await app.step("orders").click();
  await expect(app.rows.getByRole("gridcell").first()).toBeVisible();

  const timeRows = (key: string) =>
    timeUntil(page, { selector: "[role=grid]:has([role=gridcell])" }, () => page.keyboard.press(key));
  for (const _ of filters) {
    await quiet();
    await record("selectedRows", await timeRows("ArrowDown"));
  }
  // Back to the first filter, whose rows are a different set under every bound.
  for (const _ of filters.slice(1)) await page.keyboard.press("ArrowUp");
  for (let round = 0; round < rounds; round++) {
    await quiet();
    await page.getByRole("textbox", { name: "Value", exact: true }).fill(String(10 + 2 * round));
    await record("editedRows", await timeRows("Enter"));
  }
});

/** Twenty files: a page with a chart, its back end, and parts that each draw a card with a table. */
function twentyFileApp() {
  const parts = Array.from({ length: 17 }, (_, index) => `Part${index}`);
  const part = (name: string) => `import { Card, Stat, Table } from "@headrace/kit";
import { useMemo, useState } from "react";
export function ${name}({ rows = [] }: { rows?: { month: string; revenue: number }[] }) {
  const [least, setLeast] = useState(0);
  const kept = useMemo(() => rows.filter((row) => row.revenue >= least), [rows, least]);
  return (
    <Card title="${name}" actions={<button onClick={() => setLeast(least + 100)}>Fewer</button>}>
      <Stat label="Total" value={kept.reduce((sum, row) => sum + row.revenue, 0)} format="USD" />
      <Table rows={kept} pageSize={5} />
    </Card>
  );
}
`;
  return {
    ...Object.fromEntries(parts.map((name) => [`parts/${name}.tsx`, part(name)])),
    "index.css": "h1 { text-transform: none }",
    "backend/sales.ts":
      "export const main = () => Array.from({ length: 12 }, (_, n) => ({ month: String(n + 1), revenue: 100 * n }));",
    "App.tsx": `const title = "Sales";
import { Chart, Page, useBackend } from "@headrace/kit";
import { backend } from "./wmill";
${parts.map((name) => `import { ${name} } from "./parts/${name}";`).join("\n")}
export default function App() {
  const { data } = useBackend(backend.sales);
  return <Page title={title}><Chart rows={data} x="month" y="revenue" />${parts.map((name) => `<${name} rows={data} />`).join("")}</Page>;
}
`,
  };
}

test("an app's preview", async ({ page, server }) => {
  const api = await Api.signIn(page, server);
  const { id } = await api.send("POST", "items", { kind: "app", files: twentyFileApp() });
  // In each version: when the rows were first on the page, by the clock that frames and their page share.
  await page.addInitScript(() => {
    const drawn = new MutationObserver(() => {
      if (document.querySelector(".kit-chart svg")) document.body.dataset.drawn ??= String(Date.now());
    });
    if (parent !== window) drawn.observe(document, { subtree: true, childList: true });
    else
      addEventListener("keydown", () => Object.assign(document.body.dataset, { pressed: Date.now() }), true);
  });
  await page.goto(`${server.url}/#/apps/${id}`);
  const frame = page.frameLocator("iframe:not([inert])");
  await new App(page).code.click();
  for (const key of ["ControlOrMeta+Home", "End", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await expect(frame.locator("body[data-drawn]")).toBeVisible();
  let title = "Sales";
  for (const letter of "abcdefghijklmnopqrstu") {
    await page.waitForTimeout(1000);
    const shown = page.evaluate(
      () =>
        new Promise<number>((resolve) =>
          new MutationObserver(() => resolve(Date.now())).observe(
            document.querySelector("iframe")?.parentNode as Node,
            {
              subtree: true,
              attributeFilter: ["title"],
            },
          ),
        ),
    );
    await page.waitForTimeout(betweenKeys);
    await page.keyboard.press(letter);
    const swapped = await shown;
    // Looking into the frame would take its thread.
    await page.waitForTimeout(500);
    title += letter;
    await expect(frame.getByRole("heading", { level: 1 })).toHaveText(title);
    const pressed = Number(await page.locator("body").getAttribute("data-pressed"));
    const drawn = Number(await frame.locator("body[data-drawn]").getAttribute("data-drawn"));
    await record("appShown", swapped - pressed);
    await record("appDrawn", Math.max(swapped, drawn) - pressed);
  }
});
