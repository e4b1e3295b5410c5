import { expect, test } from "./support/fixtures";
import { modelKey } from "./support/model";

const secret = "marker-secret-4417";

test("secrets are set and never shown again", async ({ app, page }) => {
  const field = (name: string) => page.getByRole("textbox", { name, exact: true });
  const answers: Promise<string>[] = [];
  page.on(
    "response",
    (response) => response.url().includes("/api/") && answers.push(response.text().catch(() => "")),
  );

  await page.getByRole("link", { name: "Resources", exact: true }).click();
  await app.button("New resource").click();
  await field("Path").fill("f/shop/db");
  await field("Host").fill("127.0.0.1");
  await field("User").fill("reader");
  await page.getByLabel("Password").fill(secret);
  await app.expectAccessible();
  await app.button("Save").click();

  await page.getByRole("link", { name: "f/shop/db" }).last().click();
  await expect(page.getByLabel("Password")).toHaveAttribute("placeholder", /Saved/);
  await field("Description").fill("The shop");
  await app.button("Save").click();
  await expect(page.getByRole("row").filter({ hasText: "The shop" })).toContainText("PostgreSQL");

  await page.getByRole("radio", { name: "Variables" }).click();
  await page.getByRole("link", { name: "f/shop/db_password Secret" }).click();
  await expect(field("Value")).toBeEmpty();
  await app.expectAccessible();
  await app.button("Cancel").click();
  await app.button("New variable").click();
  await field("Path").fill("f/shop/db_password");
  await app.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("already a variable");
  expect((await Promise.all(answers)).join()).not.toContain(secret);
});

test("a workspace overrides the server's model, and goes back to it", async ({ app, page, spareModel }) => {
  const section = (name: string) => page.getByRole("link", { name, exact: true }).click();
  const dialog = page.getByRole("dialog");

  await section("Settings");
  await section("Server’s AI");
  await app.button("Set up models").click();
  await app.fillModelSettings(spareModel.url, modelKey);
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog).toBeHidden();

  await section("AI");
  await expect(page.getByText("so it uses the server’s")).toBeVisible();
  await app.expectAccessible();
  await app.button("Override for this workspace").click();
  await app.fillModelSettings(spareModel.url, modelKey);
  await dialog.getByRole("combobox", { name: "Model" }).fill("our-own");
  await page.keyboard.press("Tab");
  await dialog.getByRole("button", { name: "Save" }).click();
  await expect(dialog.getByRole("heading", { name: "Your models" })).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(app.button("our-own: model settings")).toBeVisible();

  await app.button("Clear").click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Clear" }).click();
  await expect(app.button("Override for this workspace")).toBeVisible();
  await expect(app.button("our-own: model settings")).toBeHidden();
});
