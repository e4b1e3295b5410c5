import type { Page } from "@playwright/test";
import { Api } from "./support/api";
import { expect, test } from "./support/fixtures";

const table = 'rows = ff.from_dict({"n": [3, 1, 2]})';
const program = (...lines: string[]) => ["import flowfile as ff", table, ...lines].join("\n");
const link = (page: Page, name: string) => page.getByRole("link", { name, exact: true });
const standing = (page: Page) => page.getByTitle("Deployed versions");

test("a draft is deployed, merged, restored, found and brought back from the trash", async ({
  app,
  page,
  server,
}) => {
  const api = await Api.beside(page, server);
  const dialog = page.getByRole("dialog");
  await app.newPipeline();
  await app.rename("sales/top");
  await expect(link(page, "top")).toHaveAttribute("aria-current", "page");

  await test.step("a broken draft is not deployed unasked", async () => {
    await app.write(table, 'top = rows.select("typo")');
    await app.button("Deploy").click();
    await expect(dialog).toContainText("typo");
    await app.button("Deploy v1").click();
    await expect(dialog.getByRole("alert")).toContainText('no column "typo"');
    await expect(app.button("Deploy anyway")).toBeVisible();
    await app.button("Cancel").click();
    await app.write(table, "top = rows.head(1)");
    await app.button("Deploy").click();
    await expect(dialog).toContainText("head(1)");
    await page.keyboard.type("The first one");
    await page.keyboard.press("Enter");
    await expect(standing(page)).toHaveText("v1");
    await expect(app.button("Deploy")).toBeDisabled();
  });

  await test.step("a conflict with someone else's deployment is settled", async () => {
    await app.write(table, "top = rows.head(2)");
    await expect(standing(page)).toHaveText("Draft");
    await api.deploy("sales/top", program("top = rows.head(3)"));
    await expect(standing(page)).toHaveText("Behind v2");
    await app.button("Deploy").click();
    await expect(app.button("Save the merge")).toBeDisabled();
    await expect(app.button("Deploy v3")).toBeDisabled();
    await app.expectAccessible();
    await app.button("Use mine").click();
    await app.button("Save the merge").click();
    await app.button("Deploy v3").click();
    await expect(standing(page)).toHaveText("v3");
  });

  await test.step("an earlier version is restored as a draft, and discarded", async () => {
    await standing(page).click();
    await dialog.getByRole("option", { name: /The first one/ }).click();
    await expect(dialog).toContainText("head(1)");
    await app.expectAccessible();
    await app.button("Restore v1 as my draft").click();
    await expect(app.code).toContainText("head(1)");
    await app.button("Actions for sales/top").press("Enter");
    await page.getByRole("menuitem", { name: "Discard draft" }).click();
    await app.button("Discard").click();
    await expect(app.code).toContainText("head(2)");
  });

  await test.step("it is found by its contents, deleted and restored", async () => {
    await link(page, "Items").click();
    await expect(page.getByRole("table", { name: "Items" })).toContainText("Sample");
    await page.keyboard.press("ControlOrMeta+P");
    await page.getByRole("combobox", { name: "Go to an item" }).fill("from_dict");
    await page.keyboard.press("Enter");
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("sales/top");
    await app.button("Actions for sales/top").press("Enter");
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await app.button("Delete").click();
    await expect(page.getByRole("heading", { level: 1 })).toContainText("Sample");
    await link(page, "Items").click();
    await app.button("Trash").click();
    await expect(app.button("Restore sales/top")).toBeVisible();
    await app.button("Restore sales/top").click();
    await expect(page.getByText("The trash is empty")).toBeVisible();
    await link(page, "Items").click();
    await page.getByRole("searchbox", { name: "Search" }).fill("head(2)");
    await expect(page.getByRole("row")).toHaveText([/Name/i, /sales\/top.*v3/]);
    await app.expectAccessible();
  });
});

test("a fork's chosen changes go to its parent", async ({ app, page, server }) => {
  const api = await Api.beside(page, server);
  await api.deploy("first", program("top = rows.head(1)"));
  await api.deploy("second", program("top = rows.head(1)"));
  await link(page, "Items").click();
  await app.button("Forks").click();
  await app.button("New fork").click();
  await page.getByRole("textbox", { name: "Name" }).fill("Try it");
  await page.keyboard.press("Enter");
  await expect(link(page, "Fork: try-it")).toBeVisible();

  const ids: string[] = [];
  for (const name of ["first", "second"]) {
    await link(page, name).first().click();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText(name);
    await app.write(table, "top = rows.head(2)");
    ids.push(page.url().split("/").at(-1) ?? "");
  }
  await link(page, "Compare and deploy").click();
  await app.button("Deploy 2 changes").click();
  await expect(page.getByText("Everything is deployed")).toBeVisible();

  await page.goto(page.url().replace(/#.*/, `#/compare/fork/${ids[1]}`));
  await expect(page.getByRole("checkbox", { name: "Deploy pipeline first" })).not.toBeChecked();
  await expect(page.getByRole("region", { name: "second" })).toContainText("head(2)");
  await app.expectAccessible();
  await app.button("Deploy 1 change").click();
  await expect(page.getByRole("checkbox", { name: "Deploy pipeline second" })).toBeHidden();

  await app.button("Leave the fork").click();
  await expect(page.getByRole("row")).toHaveText([/Name/i, /Sample.*Draft/, /first.*v1/, /second.*v2/]);
});

test("a sidebar list that fails says so, and loads again", async ({ app, page }) => {
  await app.newPipeline();
  await app.rename("kept");
  const listing = (url: URL) => url.pathname === "/api/items";
  await page.route(listing, (route) => route.abort());
  await page.reload();
  const again = page
    .getByRole("region", { name: "Browse" })
    .getByRole("button", { name: "Not loaded. Try again" });
  await expect(again).toBeVisible();
  await page.unroute(listing);
  await again.click();
  await expect(link(page, "kept")).toBeVisible();
});
