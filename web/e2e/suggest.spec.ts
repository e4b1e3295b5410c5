import { Canvas } from "./support/canvas";
import { expect, test } from "./support/fixtures";
import { Form } from "./support/form";
import { code } from "./support/model";

test.slow();

const files = {
  "sales.csv":
    "sale_id,customer,product_id,region,quantity,unit_price,sold\n" +
    "1,K7,p1,north,2,1.5,2024-01-05\n2,K8,p1,south,1,4.5,2024-02-05\n3,K7,p2,north,5,2.5,2024-02-07\n4,K0,p2,east,1,2.5,2024-03-01\n",
  "products.csv": "product_id,brand\np1,Acme\np2,Brio\n",
  "clients.csv": "client_no,city\nK7,Oslo\nK8,Lyon\n",
};
const readSales = 'sales = ff.read_csv("sales.csv")';

test("steps, formulas and keys are suggested, and a model adds to them", async ({ app, model, page }) => {
  const [canvas, form] = [new Canvas(app), new Form(app)];
  const ghosts = page.getByRole("listbox", { name: "Next steps" });
  const ghost = (name: string) => ghosts.getByRole("option", { name });
  await app.newPipeline();
  await app.upload(files);
  await app.write(readSales);
  await expect(app.step("sales")).toContainText("7 columns");

  await test.step("ghosts under the pointer", async () => {
    model.says(
      code(
        'a = sales.filter(ff.col("quantity") > 1)  # Keep bulk sales',
        'b = sales.write_csv("sales.csv")  # Overwrite',
      ),
    );
    await app.step("sales").hover();
    // The files are described once the pointer has come to the canvas.
    await expect(async () => {
      await app.step("sales").hover();
      await expect(ghosts).toBeHidden();
      await canvas.output("sales").hover();
      await expect(ghost("Join products.csv on product_id")).toBeVisible({ timeout: 1000 });
    }).toPass();
    const place = await ghost("Total quantity by region").boundingBox();
    await expect(ghost("Keep bulk sales")).toHaveAccessibleName(/From the model/);
    await expect(ghost("Overwrite")).toBeHidden();
    expect(await ghost("Total quantity by region").boundingBox()).toEqual(place);
    await app.expectAccessible();
    await ghost("Join products.csv on product_id").click();
    await expect(app.code).toContainText('sales.join(products, on="product_id", how="left")');
    await expect(canvas.link("products", "joined")).toBeAttached();
    await page.keyboard.press("ControlOrMeta+Z");
    await expect(app.steps).toHaveCount(1);
  });

  await test.step("ghosts leave once their output has a step", async () => {
    await canvas.output("sales").click();
    await page.keyboard.type("Sort rows");
    await page.keyboard.press("Enter");
    await expect(app.steps).toHaveCount(2);
    await expect(ghosts).toBeHidden();
    await app.button("Undo").click();
    await expect(app.steps).toHaveCount(1);
  });

  await test.step("ghosts by keyboard", async () => {
    await app.step("sales").click();
    await canvas.root.focus();
    await page.keyboard.press("Tab");
    await expect(canvas.output("sales")).toBeFocused();
    await expect(ghosts).toBeVisible();
    await page.keyboard.press("ArrowDown");
    await expect(ghosts.getByRole("option").first()).toBeFocused();
    await page.keyboard.press("Escape");
    await expect(ghosts).toBeHidden();
    await page.keyboard.press("n");
    await expect(ghosts.getByRole("option").first()).toBeFocused();
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await expect(app.code).toContainText('sales.group_by("region")');
    await expect(canvas.root).toBeFocused();
  });

  await test.step("formulas, with a model that fails", async () => {
    model.says({ text: "Have you tried a chart?" });
    await app.write(readSales, "more = sales.with_columns(...)");
    await app.step("more").click();
    await form.press("Year of sold");
    await form.press("quantity times unit_price");
    await expect(app.code).toContainText('["[quantity] * [unit_price]"]');
    await expect(app.code).toContainText("line_total");
    await expect(form.root.getByText("Degraded to local suggestions")).toBeVisible();
    await app.expectAccessible();
    await form.press("What was sent");
    await expect(page.getByRole("dialog")).toContainText("New columns for sales");
    await page.keyboard.press("Escape");
    await form.press("Turn off");
    await expect(form.root.getByText("Model suggestions are off.")).toBeVisible();
  });

  await test.step("keys whose names differ", async () => {
    const asked = model.requests.length;
    await app.write(readSales, 'clients = ff.read_csv("clients.csv")', "both = sales.join(clients, on=...)");
    await app.step("both").click();
    const key = form.root.getByRole("button", { name: "customer = client_no" });
    await expect(key).toHaveAccessibleDescription("75% match");
    await app.expectAccessible();
    await key.click();
    await expect(app.code).toContainText('left_on="customer", right_on="client_no"');
    expect(model.requests).toHaveLength(asked);
    expect(model.requests.join()).not.toMatch(/Acme|north|K7/);
  });
});
