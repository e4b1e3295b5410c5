import { readFile } from "node:fs/promises";
import { expect, test } from "./support/fixtures";

const flow = `flowfile_version: 0.16.0
flowfile_name: Cities
nodes:
- {id: 1, type: read, x_position: 0, y_position: 0, setting_input: {received_file: {path: /home/dev1/cities.csv, file_type: csv}}}
- {id: 2, type: group_by, description: Totals, x_position: 300, y_position: 120, input_ids: [1], setting_input:
    {groupby_input: {agg_cols: [{old_name: city, agg: groupby}, {old_name: amount, agg: sum}]}}}
- {id: 3, type: catalog_writer, description: <b>Publish</b>, input_ids: [2], setting_input: {}}
`;

test("a flow from Flowfile moves in, and out again as code", async ({ app, page }) => {
  await app.newPipeline();
  await app.drop({ "cities.yaml": flow, "cities.csv": "city,amount\nOslo,1\nOslo,41\n" });
  const report = page.getByRole("dialog", { name: "Imported “Cities”" });
  await expect(report.getByRole("listitem").first()).toContainText(
    /<b>Publish<\/b>.*catalog_writer.*Not converted/,
  );
  await app.expectAccessible();
  await app.button("Show the pipeline").click();
  await expect(app.steps).toHaveCount(2);
  await expect(app.rows).toContainText("42");

  await app.button("Export as code").click();
  const exported = page.getByRole("region", { name: "Exported code" });
  await expect(exported).toContainText('pl.scan_csv("cities.csv"');
  await app.expectAccessible();
  await page.getByRole("radio", { name: "DuckDB SQL" }).click();
  await expect(exported).toContainText("read_csv(['cities.csv']");
  const download = page.waitForEvent("download");
  await app.button("Download").click();
  expect((await download).suggestedFilename()).toBe("Cities.sql");
  expect(await readFile(await (await download).path(), "utf8")).toContain('AS "amount_sum"');
  await page.keyboard.press("Escape");

  await page.evaluate(() => location.assign("#/items"));
  const chooser = page.waitForEvent("filechooser");
  await app.button("Import").click();
  await (await chooser).setFiles({ name: "other.yaml", mimeType: "text/yaml", buffer: Buffer.from("a: 1") });
  await expect(page.getByText("is not a flow that Flowfile saved")).toBeVisible();
});
