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
