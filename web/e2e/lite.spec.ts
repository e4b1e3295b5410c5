import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { App } from "./support/app";
import { Canvas } from "./support/canvas";
import { test as base, expect } from "./support/fixtures";

const folder = "/some/folder/";
// Like many hosts, it does not know WebAssembly's type.
const types: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

const test = base.extend<{ site: string }>({
  /** The built page on a plain file server. It may ask for nothing but its own files. */
  async site({ context }, use) {
    const faults: string[] = [];
    const files = createServer(async ({ url = "" }, response) => {
      const name = url.slice(folder.length) || "index.html";
      const content = await readFile(path.join(import.meta.dirname, "../dist-lite", name)).catch(() => {});
      if (!content) faults.push(url);
      response.writeHead(content ? 200 : 404, { "Content-Type": types[path.extname(name)] ?? "text/plain" });
      response.end(content);
    });
    await once(files.listen(0, "127.0.0.1"), "listening");
    const site = `http://127.0.0.1:${(files.address() as AddressInfo).port}${folder}`;
    context.on("request", (request) => {
      if (!request.url().startsWith(site) && request.frame().url().startsWith(site))
        faults.push(request.url());
    });
    context.on("weberror", (error) => faults.push(String(error.error().stack)));
    await use(site);
    files.close().closeAllConnections();
    expect(faults).toEqual([]);
  },
});

const code = `import flowfile as ff

sales = ff.read_csv("sales.csv")  # monthly
large = sales.filter(ff.col("net") > 100)
`;

test("the static page opens, checks, edits, compares and keeps a pipeline", async ({
  page,
  context,
  site,
}) => {
  const app = new App(page);
  async function choose(name: string, text: string) {
    const chooser = page.waitForEvent("filechooser");
    await app.button("Choose files").click();
    await (await chooser).setFiles({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
  }
  async function download(item: RegExp) {
    const downloading = page.waitForEvent("download");
    await app.button("Download").click();
    await page.getByRole("menuitem", { name: item }).click();
    return readFile(await (await downloading).path(), "utf8");
  }

  await page.goto(site);
  await expect(page.getByText("This page has no server")).toBeVisible();
  await app.button("Open a pipeline").click();
  await choose("broken.json", "{");
  await expect(page.getByRole("alert")).toHaveText("broken.json is not a JSON object.");
  await app.expectAccessible();
  await choose("report.py", code);
  await expect(app.steps).toHaveCount(2);
  await expect(page.getByText("Some columns are not known here")).toBeVisible();

  await test.step("an edit on the canvas, undone", async () => {
    const canvas = new Canvas(app);
    await canvas.output("large").click();
    await canvas.pick("reverse");
    await expect(app.steps).toHaveCount(3);
    await app.step("large").click();
    await expect(page.getByRole("region", { name: /^Settings of/ })).toBeVisible();
    await app.button("Undo").click();
    await expect(app.steps).toHaveCount(2);
    expect(await download(/\.py/)).toBe(code);
  });

  await test.step("a comparison, taken", async () => {
    await app.showCode();
    await app.button("Compare…").click();
    await page.getByLabel("Or paste its code").fill(`${code.replace("100", "250")}top = large.head(3)\n`);
    await app.button("Compare").click();
    await expect(page.getByRole("list", { name: "Changed steps" })).toContainText("250");
    await expect(app.steps).toHaveCount(3);
    await page.emulateMedia({ colorScheme: "dark" });
    await app.expectAccessible();
    await app.button("Take this version").click();
    await expect(app.code).toContainText("top = large.head(3)");
  });

  await test.step("another tab has it, and its typing comes back", async () => {
    const other = new App(await context.newPage());
    await other.page.goto(site);
    await expect(other.steps).toHaveCount(3);
    await other.code.press("ControlOrMeta+End");
    await other.page.keyboard.insertText("last = top.tale(1)");
    await expect(app.problems).toContainText('"tale"');
  });
});

test("the static page knows the columns of a pipeline that the server gave", async ({
  app,
  browser,
  site,
}) => {
  const downloading = app.page.waitForEvent("download");
  await app.page.getByRole("button", { name: /^Actions for/ }).press("Enter");
  await app.page.getByRole("menuitem", { name: "Download" }).click();
  const download = await downloading;

  const lite = new App(await browser.newPage());
  await lite.page.goto(site);
  await lite.button("Open…").click();
  const buffer = await readFile(await download.path());
  const file = { name: download.suggestedFilename(), mimeType: "application/json", buffer };
  await lite.page.locator("input[type=file]").setInputFiles(file);
  await expect(lite.steps).toHaveCount(await app.steps.count());
  await lite.showCode();
  await lite.code.press("ControlOrMeta+End");
  await lite.page.keyboard.insertText('\nwrong = trips.sort("nonsense")');
  await expect(lite.problems).toContainText('no column "nonsense"');
});
