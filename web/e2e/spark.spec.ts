import { expect, test } from "./support/fixtures";

test("a cluster is chosen in the toolbar, and what it refuses shows in the editor", async ({ app }) => {
  const { page } = app;
  // Refusing a step asks the cluster nothing.
  const resource = { path: "f/team/lake", type: "spark", value: { host: "spark.invalid" } };
  await page.request.put(new URL("api/resource", page.url()).href, { data: resource });
  await app.newPipeline();
  await app.write(
    'numbers = ff.from_dict({"n": [1, 2]})',
    'product = numbers.select(ff.col("n").cum_prod())',
  );
  await app.expectCells("Preview", [["1"], ["2"]]);

  await app.button("Runs on this server").click();
  await page.getByRole("option", { name: "f/team/lake" }).click();
  await expect(app.button("Runs on Spark: f/team/lake")).toBeVisible();
  await expect(page.getByText("cum_prod is not supported on Spark").first()).toBeVisible();
  await app.expectAccessible();

  await app.button("Runs on Spark: f/team/lake").click();
  await page.getByRole("option", { name: "This server" }).click();
  await expect(page.getByText("cum_prod is not supported on Spark")).toHaveCount(0);
  await app.expectCells("Preview", [["1"], ["2"]]);
});
