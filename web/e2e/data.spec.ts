import { readFile } from "node:fs/promises";
import { expect, test } from "./support/fixtures";

const cities = ["Lyon", "Oslo", "=2+3", "<b>100%</b>"];
const sales = Array.from({ length: 1200 }, (_, id) => {
  const day = new Date(Date.UTC(2024, 0, 1 + (id % 360))).toISOString().slice(0, 10);
  return `${id},${day},${cities[id % 4]},${id % 100}`;
});

test("a step's rows, profile, chart and runs", async ({ app, page }) => {
  const show = (name: string) => app.rows.getByRole("radio", { name, exact: true }).click();
  const choose = async (field: string, option: string) => {
    await app.rows.getByRole("button", { name: new RegExp(` ${field}$`) }).click();
    await page.getByRole("option", { name: option, exact: true }).click();
  };
  const exported = async (format: string) => {
    const download = page.waitForEvent("download");
    await app.button("Export").click();
    await page.getByRole("menuitem", { name: format }).click();
    return readFile(await (await download).path(), "latin1");
  };
  const read = 'sales = ff.read_csv("sales.csv", try_parse_dates=True)';
  await app.upload({ "sales.csv": `id,day,city,amount\n${sales.join("\n")}\n` });
  await app.write(read, 'kept = sales.filter(ff.col("amount") >= 20)');

  await test.step("search and sort cover all the rows", async () => {
    await expect(app.rows).toContainText("1–500 of 960 rows");
    await app.rows.getByRole("searchbox").fill("%");
    await expect(app.rows).toContainText("240 rows");
    await app.rows.getByRole("columnheader", { name: "id Int64" }).click();
    await app.rows.getByRole("grid").press("s");
    await expect
      .poll(async () => (await app.cells("Preview"))[0])
      .toEqual(["1199", "2024-04-29", cities[3], "99"]);
  });

  await test.step("the profile", async () => {
    await show("Profile");
    await expect(app.rows.getByRole("article", { name: "id" })).toContainText("Distinct960Min20Max1199");
    await app.expectAccessible();
  });

  await test.step("a chart is saved, exported, and says when its column is gone", async () => {
    await show("Chart");
    await expect(app.rows.getByRole("img", { name: "sum of amount by week of day" })).toBeVisible();
    await choose("Kind", "Bar");
    await choose("Y", "Number of rows");
    await app.button("Save chart").click();
    await app.expectSaved();
    await page.reload();
    await show("Chart");
    await expect(app.rows.getByRole("img", { name: "rows by city" })).toContainText("Lyon");
    await app.expectAccessible();
    expect(await exported("CSV")).toBe("city,rows\n<b>100%</b>,240.0\n'=2+3,240.0\nLyon,240.0\nOslo,240.0\n");
    expect(await exported("SVG")).toContain("&lt;b&gt;");
    expect(await exported("PNG")).toMatch(/^.PNG/);
    await app.write(
      'sales = ff.read_csv("sales.csv").drop("city")',
      'kept = sales.filter(ff.col("amount") >= 20)',
    );
    await expect(app.rows).toContainText('column "city" is gone');
  });

  await test.step("runs have a report and a history", async () => {
    await app.button("Run").click();
    await expect(app.rows).toContainText("Succeeded");
    await show("Report");
    const steps = app.rows.getByRole("table", { name: "Steps" });
    await expect(steps.getByRole("row").nth(1)).toContainText(/Done1,200.*for 3 steps together/);
    await app.expectAccessible();
    await app.button("Run and time each step").click();
    await expect(app.rows).toContainText("ran one at a time");
    await show("History");
    const runs = app.rows.getByRole("table", { name: "Runs" });
    await expect(runs.getByRole("row")).toHaveCount(3);
    await runs
      .getByRole("button", { name: /^Version/ })
      .last()
      .click();
    await expect(page.getByRole("dialog")).toBeVisible();
  });
});
