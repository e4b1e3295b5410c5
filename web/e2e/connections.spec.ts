import { expect, test } from "./support/fixtures";
import { Form } from "./support/form";

test.slow();

test("a table is written, found in the schema browser and read through a form", async ({ app }) => {
  const { page } = app;
  await app.newPipeline();
  const resource = { path: "f/shop/db", type: "sqlite", value: { path: "shop.db" } };
  expect((await page.request.put(new URL("api/resource", page.url()).href, { data: resource })).ok()).toBe(
    true,
  );

  const form = new Form(app);
  await form.add("Read a database");
  await form.choose("Connection", "f/shop/db");
  await form.press("Browse tables");
  const dialog = page.getByRole("dialog");
  await dialog.getByRole("button", { name: "Test connection" }).click();
  await expect(dialog).toContainText("The database or bucket was not found.");
  await page.keyboard.press("Escape");

  await app.newPipeline();
  await app.write(
    "import flowfile as ff",
    'ff.from_dict({"id": [1], "city": ["Oslo"]}).write_database("f/shop/db", "customers")',
    'orders = ff.from_dict({"id": [1, 2], "status": ["paid", "open"]})',
    'orders.write_database("f/shop/db", "orders", if_exists="upsert", merge_keys="id")',
  );
  await app.button("Run").click();
  await expect(page.getByText("Saved customers (1 row), orders (2 rows)")).toBeVisible();

  await app.newPipeline();
  await form.add("Read a database");
  await form.choose("Connection", "f/shop/db");
  await form.press("Browse tables");
  await expect(dialog.getByRole("option")).toHaveText(["customers", "orders"]);
  await app.expectAccessible();
  await dialog.getByRole("searchbox").fill("status");
  await expect(dialog.getByRole("option")).toHaveText(["orders"]);
  await expect(dialog.getByRole("img", { name: "Primary key" })).toBeVisible();
  await dialog.getByRole("button", { name: "Use this table" }).click();
  await app.expectCells("Preview", [
    ["1", "paid"],
    ["2", "open"],
  ]);
});
