import { readFileSync } from "node:fs";
import path from "node:path";
import type { App } from "./support/app";
import { expect, test } from "./support/fixtures";
import { Form } from "./support/form";

const corpus = path.join(import.meta.dirname, "../../server/internal/conformance/testdata");

test.slow();

async function start(app: App, ...files: string[]): Promise<Form> {
  await app.newPipeline();
  const upload = app.page.locator("input[type=file]").first();
  await upload.setInputFiles(files.map((name) => path.join(corpus, "data", name)));
  for (const name of files) await expect(app.button(name)).toBeVisible();
  return new Form(app);
}

/** Runs the pipeline, and compares its result with that of a program of the corpus. */
async function expectRowsOf(app: App, form: Form, program: string) {
  const { page } = app;
  const makeResult = form.root.getByRole("button", { name: "Make this the result" });
  if (await makeResult.isVisible()) await makeResult.click();
  const started = page.waitForResponse(
    (response) => response.request().method() === "POST" && response.url().endsWith("/runs"),
  );
  await app.button("Run").click();
  const response = await started;
  const run = `${response.url()}/${(await response.json()).id}`;
  await expect.poll(async () => (await (await page.request.get(run)).json()).status).toBe("succeeded");
  const result = await (await page.request.get(`${run}/rows`)).json();
  const expected = JSON.parse(readFileSync(path.join(corpus, "cases", `${program}.json`), "utf8"));
  const names = ({ name }: { name: string }) => name;
  expect(result.columns.map(names)).toEqual(expected.columns.map(names));
  // The API gives every cell as text.
  const read = (cell: string | null, column: number) =>
    cell !== null && /Int|Float/.test(expected.columns[column].type) ? Number(cell) : cell;
  const roughly = (cell: unknown) => (typeof cell === "number" ? expect.closeTo(cell, 5) : cell);
  expect(result.rows.map((row: string[]) => row.map(read))).toEqual(
    expected.rows.map((row: unknown[]) => row.map(roughly)),
  );
}

test("forms alone build the best products per category", async ({ app }) => {
  const form = await start(app, "orders.csv", "products.parquet");
  await form.read("Read Parquet", "products.parquet");
  await form.rename("products");
  await form.read("Read CSV", "orders.csv");

  await form.add("Filter rows");
  await form.choose("Column", "status");
  await form.select("Test", "is one of");
  await form.type("Value", "paid");
  await form.press("Add value");
  await form.type("Value 2", "refunded");
  await form.join("products", "Inner", "product_id");

  await form.add("Group and aggregate");
  await form.tick("Choose columns", ["category", "product_name"]);
  await form.summarise(1, "units", "Sum", { column: "quantity" });
  await form.summarise(2, "revenue", "As it is", {
    formula: '(ff.col("quantity") * ff.col("unit_price")).sum().round(2)',
  });
  await app.expectAccessible();

  await form.add("Add or change columns");
  await form.compute(
    "Expression",
    1,
    "rank",
    'ff.col("revenue").rank("min", descending=True).over("category")',
  );
  await form.compute(
    "Expression",
    2,
    "share_pct",
    '(100 * ff.col("revenue") / ff.col("revenue").sum().over("category")).round(1)',
  );
  await form.add("Filter rows");
  await form.choose("Column", "rank");
  await form.select("Test", "is at most");
  await form.type("Value", "2");
  await form.add("Sort rows");
  await form.choose("Column", "category");
  await form.press("Add sort key");
  await form.choose("Column", "rank", form.group("Sort key 2"));
  await expectRowsOf(app, form, "real_best_products_per_category");
});

test("forms alone build the ticket service levels", async ({ app, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  const form = await start(app, "tickets.csv");
  await form.add("Type in a table");
  await form.root.getByRole("textbox", { name: "Name of column 1" }).evaluate((input) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "priority\ttarget_hours\nurgent\t24\nhigh\t48\nnormal\t72\n");
    input.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  });
  await form.press("Add row");
  await form.type("Row 4, column 1", "low");
  await form.type("Row 4, column 2", "96");
  await form.rename("targets");
  await app.expectAccessible();

  await form.read("Read CSV", "tickets.csv");
  await form.join("targets", "Left", "priority");
  await form.add("Add or change columns");
  await form.compute("Formula", 1, "assignee", 'ifnull([assignee], "unassigned")');
  await form.compute(
    "Expression",
    1,
    "hours",
    '(ff.col("closed_at") - ff.col("opened_at")).dt.total_minutes() / 60',
  );

  await form.add("Group and aggregate");
  await form.tick("Choose columns", ["assignee"]);
  await form.summarise(1, "tickets", "Count rows");
  await form.summarise(2, "still_open", "Count empty", { column: "closed_at" });
  await form.summarise(3, "median_hours", "Median", { column: "hours" });
  await form.summarise(4, "on_time", "Average", { formula: 'ff.col("hours") <= ff.col("target_hours")' });
  await form.summarise(5, "rating", "Average", { column: "rating" });
  await form.add("Sort rows");
  await form.choose("Column", "assignee");
  await expectRowsOf(app, form, "real_ticket_service_levels");
});

test("forms alone build the budget per head", async ({ app }) => {
  const form = await start(app, "budget.xlsx", "employees.csv");
  await form.read("Read Excel", "budget.xlsx");
  await form.select("Sheet", "Approvals");
  await form.rename("approvals");
  await form.read("Read CSV", "employees.csv");
  await form.add("Group and aggregate");
  await form.tick("Choose columns", ["Department"]);
  await form.summarise(1, "People", "Count rows");
  await form.rename("headcount");

  await form.read("Read Excel", "budget.xlsx");
  await form.add("Unpivot");
  await form.tick(/^Columns to keep/, ["Department", "Cost Type"]);
  await form.type("Column for the values", "Amount");
  await form.add("Group and aggregate");
  await form.tick("Choose columns", ["Department"]);
  await form.summarise(1, "Budget", "Sum", { column: "Amount" });
  await form.summarise(2, "Gaps", "Count empty", { column: "Amount" });
  await form.join("approvals", "Left", "Department");
  await form.join("headcount", "Left", "Department");

  await form.add("Add or change columns");
  await form.compute("Formula", 1, "Reserve", "[Budget] * [Reserve Rate]");
  await form.compute("Formula", 2, "Per Head", "[Budget] / [People]");
  await form.add("Change column types");
  await form.choose("Column", "Approved On");
  await form.select("Type", "Date");
  await form.add("Select columns");
  await form.tick("Choose columns", ["Department", "Budget", "Gaps", "Reserve", "Per Head", "Approved On"]);
  await form.add("Sort rows");
  await form.choose("Column", "Per Head");
  await form.select("Direction", "Descending");
  await form.root.getByText("Empty cells last").click();
  await expectRowsOf(app, form, "real_budget_per_head");
});

test("a form keeps what is typed, by keyboard alone, and undoes to the byte", async ({ app, page }) => {
  const form = new Form(app);
  const odd = '<b>"größe"</b>';
  const columns = Array.from({ length: 1000 }, (_, i) => `c${i}`);
  await app.newPipeline();
  await app.upload({
    "wide.csv": `${columns.join()},"${odd.replaceAll('"', '""')}"\n${columns.map((_, i) => i).join()},x\n`,
  });
  const filter = "kept = wide.filter( ff.col('c1')>0 )  # stays";
  await app.write('wide = ff.read_csv("wide.csv")', filter);
  await app.expectSaved();
  await app.step("kept").dblclick();
  await expect(form.root.getByRole("button", { name: "Column: c1" })).toBeFocused();

  await form.root.getByRole("button", { name: "Add condition" }).press("Enter");
  await expect(form.group("Condition 2")).toContainText("Choose a column");
  await expect(app.code).toContainText("(ff.col('c1')>0) & ...");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("option", { name: "c0" })).toBeVisible();
  await page.keyboard.type("größe");
  await page.keyboard.press("Enter");
  await expect(form.root.getByRole("button", { name: `Column: ${odd}` })).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.type("it's ");
  await expect(app.code).toContainText(`== "it's "`);
  await page.keyboard.type("<i>");
  await expect(app.code).toContainText(`(ff.col('c1')>0) & (ff.col('${odd}') == "it's <i>") )  # stays`);
  await expect(form.group("Condition 2").getByRole("textbox")).toBeFocused();

  await form.type("Value", "1,5", form.group("Condition 1"));
  await expect(form.group("Condition 1")).toContainText("Enter a number");
  await expect(form.group("Condition 1").getByRole("textbox")).toHaveValue("1,5");
  await app.expectAccessible();

  await expect(async () => {
    await app.button("Undo").click();
    await expect(app.code).toContainText(filter, { timeout: 1500 });
  }).toPass();
  await expect(form.group("Condition 2")).toBeHidden();
  await expect(form.group("Condition 1").getByRole("textbox")).toHaveValue("0");
});

test("a run takes what was just typed, and a formula with a mistake is kept", async ({ app, page }) => {
  const form = new Form(app);
  await app.newPipeline();
  await app.upload({ "March sales.csv": "city;amount\nLyon;1,5\nOslo;2,5\nLyon;3,5\n" });
  await form.read("Read CSV", "March sales.csv");
  await expect(app.code).toContainText('march_sales = ff.read_csv("March sales.csv", separator=";"');

  await form.add("Filter rows");
  await form.choose("Column", "city");
  await form.press("Choose from the column's values");
  await expect(page.getByRole("option")).toHaveText(["Lyon2 rows", "Oslo1 row"]);
  await app.expectAccessible();
  await page.getByRole("option", { name: "Lyon" }).click();
  await expect(app.code).toContainText('== "Lyon"');

  await form.root.getByRole("textbox", { name: "Value", exact: true }).fill("Oslo");
  await app.page.keyboard.press("ControlOrMeta+Enter");
  await app.expectCells("Result", [["Oslo", "2.5"]]);
  await app.drop({ "March sales.csv": "city;amount\nOslo;9,5\n" });
  await app.button("Replace").click();
  await expect(app.rows).toContainText("Data changed since");
  await expect(app.step("filtered")).toContainText("Stale");

  await form.add("Add or change columns");
  await form.compute("Expression", 1, "twice", 'ff.col("amount") * ');
  await form.press("Close settings");
  await expect(page.getByText("what you typed is kept but not used")).toBeVisible();
  await app.expectSaved();
  await page.reload();
  await app.step("computed").click();
  await expect(form.group("Expression 1")).toContainText('ff.col("amount") *');

  await app.step("filtered").click();
  await form.root.getByRole("textbox", { name: "Value", exact: true }).fill("Paris");
  await page.reload();
  await app.step("filtered").click();
  await expect(form.root.getByRole("textbox", { name: "Value", exact: true })).toHaveValue("Paris");
});
