import type { Page } from "@playwright/test";
import { App } from "./support/app";
import { expect, test } from "./support/fixtures";
import { code } from "./support/model";

const sales = "id,city,status,amount\n1,Lyon,Paid,10\n2,Oslo,Paid,25\n3,Lyon,Open,5\n4,Rome,Paid,40\n";
const read = 'sales = ff.read_csv("sales.csv")';
const over = (least: number) => `big = sales.filter(ff.col("amount") > ${least})`;

const barOf = (page: Page) => page.getByRole("region", { name: "Proposed change" });
const press = (page: Page, name: string | RegExp) => barOf(page).getByRole("button", { name }).click();

async function start(app: App, ...lines: string[]) {
  await app.newPipeline();
  await app.upload({ "sales.csv": sales });
  await app.write(read, ...lines);
  await expect(app.steps).toHaveCount(1 + lines.length);
  await app.expectSaved();
}

test("a proposal is mended, accepted in part and undone in one step", async ({ app, page, model }) => {
  const review = page.getByRole("region", { name: "Review", exact: true });
  const effect = review.getByRole("region", { name: "Effect on the data" });
  const box = (name: string) => review.getByRole("checkbox", { name });
  await start(app, over(0));
  await page.getByRole("radio", { name: "Canvas" }).click();
  model.says(
    code(
      over(7),
      'paid = big.filter(ff.col("status") == "paid")',
      'taxed = paid.with_columns(tax=ff.col("amount") * 0.2)',
      "top = taxed.head(2)",
    ),
  );
  await app.ask("the first two large paid sales, with tax");

  await test.step("a value that no row has is fixed with one click", async () => {
    await expect(review).toContainText('no row has status "paid"');
    await expect(review).toContainText("the result is empty");
    await expect(effect).toContainText("4 rows dropped");
    await app.expectAccessible();
    await review.getByRole("button", { name: 'Change to "Paid"' }).click();
    await expect(effect).toContainText(/Result4\s+2 rows/);
    await expect(review).not.toContainText("no row");
    await expect(review.getByRole("listitem", { name: "Changed big" })).toContainText(
      "4 in, 3 out (was 4 in, 4 out)",
    );
    await app.expectAccessible();
    await review.getByRole("button", { name: "Show rows of big" }).click();
    await expect(page.getByRole("grid", { name: "Dropped rows" }).getByRole("gridcell")).toHaveText([
      "3",
      "Lyon",
      "Open",
      "5",
    ]);
    await app.expectAccessible();
    await page.keyboard.press("Escape");
  });

  await test.step("ticks follow what depends on what, and the effect follows the ticks", async () => {
    await box("paid").press("Space");
    await expect(box("top")).not.toBeChecked();
    await box("taxed").press("Space");
    await expect(box("paid")).toBeChecked();
    await expect(box("top")).not.toBeChecked();
    await expect(effect).toContainText(/Result4\s+3 rows/);
    await page.reload();
    await expect(box("top")).not.toBeChecked();
    await review.getByRole("radio", { name: "Code" }).click();
    await expect(review.getByRole("deletion")).toHaveText([over(0)]);
    await app.expectAccessible();
  });

  await press(page, "Accept 3 of 4");
  await expect(barOf(page)).toBeHidden();
  await app.showCode();
  await expect(app.code).toContainText('== "Paid"');
  await expect(app.steps).toHaveCount(4);
  await app.button("Undo").click();
  await expect(app.code).toHaveText(`import flowfile as ff${read}${over(0)}`);
});

test("a proposal that has drifted is merged, unless it conflicts", async ({ app, page, model }) => {
  const editDraft = async (...lines: string[]) => {
    await page.getByRole("radio", { name: "Current" }).click();
    await app.write(read, ...lines);
    await expect(barOf(page)).toContainText("out of date");
  };
  await start(app, over(0), "top = big.head(3)");
  model.says(code(over(7)));
  await app.ask("only large sales");
  await editDraft(over(0), "top = big.head(1)");
  await app.expectAccessible();
  await press(page, "Resume");
  await expect(barOf(page)).toContainText("Changes 1 step (big)");
  await press(page, "Accept");
  await expect(barOf(page)).toBeHidden();
  await expect(app.code).toContainText(`${over(7)}top = big.head(1)`);

  model.says(code(over(20)));
  await app.ask("larger");
  await editDraft(over(9), "top = big.head(1)");
  await press(page, "Resume");
  const conflict = page.getByRole("dialog", { name: "These edits conflict" });
  await expect(conflict).toContainText(/Your edit.*> 9.*The proposal.*> 20/);
  await app.expectAccessible();
  await app.button("Discard the proposal").click();
  await expect(barOf(page)).toBeHidden();
  await expect(app.code).toContainText(over(9));

  await app.ask("larger");
  await press(page, "Reject");
  await page.getByRole("textbox", { name: "What was wrong with it?" }).fill("too strict");
  const rejection = page.waitForResponse(/dismiss$/);
  await page.keyboard.press("Enter");
  expect(await (await rejection).text()).toContain("too strict");
});

test("a draft is warned of, two tabs are compared, and a version is restored", async ({
  app,
  page,
  context,
}) => {
  await start(app, 'some = sales.filter(ff.col("city") == "lyon")');
  await expect(page.getByRole("region", { name: "Warnings" })).toContainText('no row has city "lyon"');
  await app.expectAccessible();
  await app.button('Change to "Lyon"').click();
  await expect(app.code).toContainText('"Lyon"');
  await expect(page.getByRole("region", { name: "Warnings" })).toBeHidden();
  await app.expectSaved();

  const other = new App(await context.newPage());
  await other.page.goto(page.url());
  await expect(other.code).toContainText('"Lyon"');
  await page.route("**/api/items/*", (route) => route.abort());
  await app.write(read, 'some = sales.filter(ff.col("city") == "Oslo")');
  await expect(page.getByText("Offline", { exact: true })).toBeVisible();
  await other.write(read, 'some = sales.filter(ff.col("city") == "Rome")');
  await other.expectSaved();
  await page.unrouteAll();
  await app.button("Compare").click();
  await expect(page.getByRole("dialog")).toContainText(/Saved elsewhere.*"Rome".*Your edit.*"Oslo"/);
  await app.button("Use my version here").click();
  await expect(other.code).toContainText('"Oslo"');

  await app.button("History").click();
  await expect(page.getByRole("option").first()).toBeFocused();
  await page.keyboard.press("ArrowDown");
  await expect(page.getByRole("dialog").getByRole("insertion")).toContainText('"Rome"');
  await app.expectAccessible();
  await page.getByRole("button", { name: /^Restore version/ }).click();
  await expect(app.code).toContainText('"Rome"');
});

test("next month's file says what it breaks before it replaces the old one", async ({ app, page }) => {
  await start(app, over(7), 'saved = big.write_csv("big.csv")');
  await app.button("Run").click();
  await expect(app.button("big.csv")).toBeVisible();
  await page.getByRole("link", { name: "All files and outputs" }).click();
  const list = page.getByRole("navigation", { name: "Data files" }).getByRole("link");
  await page.getByRole("radio", { name: "Outputs" }).click();
  await expect(list).toHaveText([/^big\.csv/]);
  await page.getByRole("radio", { name: "All" }).click();
  await page.getByRole("searchbox", { name: "Search", exact: true }).fill("SALES");
  await list.click();
  const rows = page.getByRole("grid", { name: "Rows of sales.csv" });
  await expect(rows).toContainText("Rome");
  await expect(page.getByRole("list", { name: "Read by" })).toHaveText("Untitled");
  await app.expectAccessible();

  const question = page.getByRole("alertdialog", { name: /this file\?/ });
  const offer = async () => {
    const chooser = page.waitForEvent("filechooser");
    await app.button("Replace…").click();
    const buffer = Buffer.from("id,city,status,total\nA1,Bern,Paid,3\n");
    await (await chooser).setFiles({ name: "March.csv", mimeType: "text/csv", buffer });
    await expect(question).toContainText("This breaks 1 step in 1 pipeline");
  };
  await offer();
  await expect(question.getByRole("list", { name: "Columns lost" })).toContainText("amount");
  await expect(question.getByRole("list", { name: "Columns gained" })).toContainText("total");
  await expect(question).toContainText("id changes from Int64 to String");
  await app.expectAccessible();
  const link = await question.getByRole("link", { name: "Untitled › big" }).getAttribute("href");
  await app.button("Cancel").click();
  await page.reload();
  await expect(rows).toContainText("Rome");
  await offer();
  await app.button("Replace anyway").click();
  await expect(rows).toContainText("Bern");

  await app.button("Delete").click();
  await expect(question.getByRole("link")).toHaveText("Untitled › sales");
  await app.button("Cancel").click();
  await page.goto(new URL(link ?? "", page.url()).href);
  await expect(app.step("big")).toContainText("Error");

  await app.drop({ "sales.csv": sales });
  await expect(question).toContainText("No step breaks");
  await app.button("Replace").click();
  await expect(app.step("big")).not.toContainText("Error");
});
