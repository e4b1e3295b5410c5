import { expect, test } from "./support/fixtures";

test("cells are shown as the text they are", async ({ app, page }) => {
  const markup = "<img src=x onerror=alert(1)>";
  const huge = "x".repeat(100_000);
  const records = [
    ["9007199254740993", JSON.stringify(markup)],
    ["2", '""'],
    ["3", "null"],
    ["4", JSON.stringify(huge)],
  ];
  await app.upload({
    "odd.ndjson": records.map(([id, note]) => `{"id": ${id}, "note": ${note}}\n`).join(""),
  });
  await app.write('odd = ff.read_ndjson("odd.ndjson")');
  await app.expectCells("Preview", [
    ["9007199254740993", markup],
    ["2", ""],
    ["3", "null"],
    ["4", `${huge.slice(0, 200)}…`],
  ]);
  await expect(app.rows.getByRole("columnheader", { name: "id Int64" })).toHaveCSS("text-align", "right");

  await app.rows.getByRole("gridcell").first().click();
  await page.keyboard.press("ControlOrMeta+C");
  await app.chat.getByRole("textbox").press("ControlOrMeta+V");
  await expect(app.chat.getByRole("textbox")).toHaveValue("9007199254740993");

  await app.rows.getByRole("grid").press("ControlOrMeta+End");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("region", { name: "Value" }).textContent()).toBe(huge);
});

test("a wide table and a long one put only what is in view on the page", async ({ app, page }) => {
  const upTo = (count: number) => Array.from({ length: count }, (_, index) => index + 1);
  await app.upload({
    "wide.csv": `${upTo(1000).map((n) => `c${n}`)}\n${upTo(1000)}\n`,
    "long.csv": `n\n${upTo(100_000).join("\n")}\n`,
  });
  const cells = app.rows.getByRole("gridcell");

  await app.write('wide = ff.read_csv("wide.csv")');
  await expect(app.rows).toContainText("1,000 columns");
  await app.rows.getByRole("grid").press("End");
  await expect(cells.last()).toHaveText("1000");
  expect(await cells.count()).toBeLessThan(50);

  await app.write('long = ff.read_csv("long.csv")');
  await app.button("Run").click();
  await expect(app.rows.getByRole("grid", { name: "Result" })).toBeVisible();
  await app.button("Last page").click();
  await expect(app.rows).toContainText("99,501–100,000 of 100,000 rows");
  await app.rows.getByRole("grid").focus();
  await page.keyboard.press("ControlOrMeta+End");
  await expect(cells.last()).toHaveText("100000");
  expect(await cells.count()).toBeLessThan(50);
});
