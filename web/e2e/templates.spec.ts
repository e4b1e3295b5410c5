import { expect, test } from "./support/fixtures";

test.slow();

test("a template leads from the first screen to an approval, on a phone", async ({ app, page }) => {
  const guide = page.getByRole("region", { name: "Next steps of the template" });
  await app.button("Polling with approval").click();
  await expect(guide).toContainText("Press Test");
  await app.button("Test").click();
  await expect(app.button("Approve")).toBeVisible();
  await app.expectAccessible();

  await page.setViewportSize({ width: 390, height: 760 });
  await app.button("Next").click();
  await page.reload();
  await expect(guide).toContainText("2 of 5");
  const request = (customer: string) => page.getByRole("article").filter({ hasText: customer });
  await request("Corner Bakery").getByRole("button", { name: "Approve" }).click();
  await request("Old Town Diner").getByRole("button", { name: "Reject" }).click();
  await expect(page.getByText("Nothing is waiting")).toBeVisible();

  await app.button("Close the guide").click();
  await app.button("Menu").click();
  await page.getByRole("link", { name: "Runs", exact: true }).click();
  await expect(page.getByRole("row", { name: /review/ })).toContainText("Succeeded");
  await expect(page.getByRole("navigation", { name: "Pages" })).toBeHidden();
  await app.expectAccessible();
});

test("a template's schedule is found and deployed, and no page is wider than a phone", async ({
  app,
  page,
}) => {
  const main = page.getByRole("main");
  const open = (route: string) => page.goto(page.url().replace(/#.*/, `#/${route}`));
  const schedules = page.getByRole("link", { name: "Schedules", exact: true });
  async function deploy() {
    await app.button("Deploy").click();
    await app.button("Deploy v1").click();
    await expect(page.getByRole("dialog")).toBeHidden();
  }
  await page.setViewportSize({ width: 1280, height: 500 });
  await app.button("Database to Parquet").click();
  await app.button("Run").click();
  await expect(page.getByText("Saved nightly_export.parquet")).toBeVisible();
  await expect(page.getByRole("link", { name: "Items", exact: true })).toBeInViewport();

  await schedules.click();
  await main.getByRole("link", { name: "f/nightly_export/every_night" }).click();
  await expect(main).toContainText("Every day at midnight");
  await main.getByRole("status").getByRole("link", { name: "f/nightly_export/export" }).click();
  await expect(app.step("orders")).toBeVisible();
  await deploy();
  await page.goBack();
  await expect(page.getByRole("list", { name: "Next times" })).toBeVisible();
  await deploy();
  await open("triggers");
  await expect(schedules).toHaveAttribute("aria-current", "page");

  await page.setViewportSize({ width: 390, height: 760 });
  const lastParts = {
    schedules: app.button("Pause f/nightly_export/every_night"),
    runs: main
      .getByRole("row", { name: /export/ })
      .getByRole("cell")
      .last(),
    compare: app.button("Open"),
    files: main.getByRole("button", { name: "Delete" }),
    "settings/audit": page.getByRole("link", { name: "Audit log" }),
    "files/gone.csv": main.getByText("There is no file “gone.csv”"),
    resources: app.button("Actions for f/nightly_export/database"),
  };
  for (const [route, part] of Object.entries(lastParts)) {
    await open(route);
    await expect(part).toBeInViewport({ ratio: 0.99 });
  }
  await app.expectAccessible();

  await main.getByRole("link", { name: "f/nightly_export/database", exact: true }).click();
  await app.button("Delete the file…").click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText("“nightly_export.sqlite” is deleted.")).toBeVisible();
});
