import { expect, test } from "./support/fixtures";

test("the first run opens a sample that runs, and says how to connect a model", async ({ app, page }) => {
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Sample");
  await expect(app.button("Connect a model")).toBeVisible();
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect
    .poll(async () => (await app.cells("Result"))[0]?.slice(0, 2))
    .toEqual(["Station Quarter", "48"]);
  await app.expectAccessible();

  await app.showCode();
  await app.step("rides").click();
  await expect(app.rows.getByRole("columnheader", { name: "minutes" })).toBeVisible();
  await expect
    .poll(async () => (await page.locator(".cm-selected-step").allTextContents()).join(""))
    .toContain("filter(");

  await app.button("Theme").click();
  await page.getByRole("menuitemradio", { name: "Dark" }).click();
  await app.expectAccessible();

  // The theme is in place even if the application's own script never loads.
  await page.route("**/assets/*.js", (route) => route.abort());
  await page.reload();
  await expect(page.locator("html")).toHaveCSS("color-scheme", "dark");
});

test("the first load fetches under 350 KB of JavaScript, compressed", async ({ app, page }) => {
  await expect(app.rows.getByRole("grid")).toBeVisible();
  const sizes = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => name.endsWith(".js"))
      .map(({ encodedBodySize }) => encodedBodySize),
  );
  const total = sizes.reduce((sum, size) => sum + size);
  expect(total).toBeGreaterThan(0);
  expect(total).toBeLessThan(350_000);
});

test("a browser that is not signed in is told what to open", async ({ page, server }) => {
  await page.goto(server.url);
  await expect(page.getByRole("main")).toContainText("the one that headrace serve printed");
});

test("pipelines and files are added, renamed and deleted", async ({ app, page }) => {
  await app.newPipeline();
  await app.rename("<b>Stock");
  await expect(page.getByRole("link", { name: "<b>Stock" })).toBeVisible();

  const choosing = page.waitForEvent("filechooser");
  await app.button("Upload files").click();
  await (await choosing).setFiles({
    name: "stock.csv",
    mimeType: "text/csv",
    buffer: Buffer.from("item;left\nbolt;4\n"),
  });
  await app.button("stock.csv").hover();
  await app.button("Add stock.csv to the pipeline").click();
  await app.expectCells("Preview", [["bolt", "4"]]);

  await app.drop({ "stock.csv": "item;left\nnut;9\n", "notes.exe": "" });
  await expect(page.getByText("notes.exe")).toBeVisible();
  await app.button("Replace").click();
  await app.expectCells("Preview", [["nut", "9"]]);

  await app.button("stock.csv").hover();
  await app.button("Delete stock.csv").click();
  await app.button("Delete").click();
  await expect(app.problems.getByRole("listitem")).toHaveText([/stock\.csv/]);

  await page.getByRole("link", { name: "<b>Stock" }).hover();
  await app.button("Actions for <b>Stock").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await app.button("Delete").click();
  await expect(page.getByRole("heading", { level: 1 })).toContainText("Sample");
});
