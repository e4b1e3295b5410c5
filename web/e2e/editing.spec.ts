import { App } from "./support/app";
import { expect, test } from "./support/fixtures";
import { code } from "./support/model";

const trips = 'trips = ff.read_csv("sample_bike_trips.csv")';

test("with the server gone, code is still checked, and edits are kept until it returns", async ({
  app,
  page,
  server,
}) => {
  await app.write(trips);
  await expect(app.step("trips")).toContainText(/\d+ columns/);
  await app.expectSaved();
  await server.stop();

  await app.write(trips, 'long = trips.filter(ff.col("minuets") > 30)');
  await expect(app.step("long")).toContainText("Error");
  await expect(app.problems).toContainText('did you mean "minutes"');
  await expect(page.getByText("Offline", { exact: true })).toBeVisible();
  await app.expectAccessible();
  await app.problems.getByRole("button").last().click();
  await expect(app.code).toContainText('ff.col("minutes")');
  await expect(app.problems).toBeHidden();

  // The tab is left while the edit exists only in the browser.
  await page.goto("about:blank");
  await server.start();
  await page.goto(server.url);
  await expect(app.code).toContainText('long = trips.filter(ff.col("minutes") > 30)');
  await app.expectSaved();
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(app.step("long")).toBeVisible();
});

test("half-written code keeps the canvas and says what is wrong", async ({ app, page }) => {
  await app.write(trips, "few = trips.head(3)");
  await expect(app.steps).toHaveCount(2);
  await page.keyboard.press("Backspace");
  await expect(app.problems.getByRole("listitem")).toHaveText([/Line 3/]);
  await expect(page.getByText("Showing the last code that parsed")).toBeVisible();
  await expect(app.steps).toHaveCount(2);

  await app.write(trips, "both = trips.join(..., on=...)");
  await expect(app.step("both")).toContainText("Incomplete");

  await app.write('gone = ff.read_csv("gone.csv")', "few = gone.head(3)");
  await expect(app.problems.getByRole("listitem")).toHaveText([/gone\.csv/]);
  await expect(app.step("few")).toContainText("Blocked");
});

test("edits that conflict are both kept", async ({ app, page, context, server }) => {
  await app.write(trips, "few = trips.head(1)");
  await app.expectSaved();
  const other = new App(await context.newPage());
  await other.page.goto(server.url);
  await expect(other.code).toContainText("head(1)");

  await page.route("**/api/items/*", (route) => route.abort());
  await app.write(trips, "few = trips.head(2)");
  await expect(page.getByText("Offline", { exact: true })).toBeVisible();
  await other.write(trips, "few = trips.head(3)");
  await other.expectSaved();
  await page.unrouteAll();

  await expect(app.code).toContainText("head(3)");
  await app.button("Open the copy").click();
  await expect(app.code).toContainText("head(2)");
});

test("being signed out loses no edit", async ({ app, page, context, server }) => {
  await page.route("**/api/items/*", (route) => route.abort());
  await app.write(trips, "kept = trips.head(2)");
  await context.clearCookies();
  await page.unrouteAll();
  await expect(page.getByText("You are signed out")).toBeVisible();
  await page.goto(server.signInLink);
  await expect(app.step("kept")).toBeVisible();
  await app.expectSaved();
});

test("a change made before later edits is merged with them, and undone without them", async ({
  app,
  page,
  model,
}) => {
  await app.write(trips, 'long = trips.filter(ff.col("minutes") > 30)');
  model.says(code("few = long.head(2)"));
  await app.ask("just two");
  await page.getByRole("radio", { name: "Current" }).click();
  await app.write(trips, 'long = trips.filter(ff.col("minutes") > 40)');
  await app.chat.getByRole("button", { name: "Resume" }).click();
  await app.chat.getByRole("button", { name: "Accept", exact: true }).click();
  await expect(app.code).toContainText(/> 40\)\s*few = long\.head\(2\)/);
  await app.code.press("ControlOrMeta+Z");
  await expect(app.code).toHaveText(/> 40\)\s*$/);
});

test("parameters feed previews and runs", async ({ app, page }) => {
  await app.write(
    'least = ff.param("least", ff.Int64, 3)',
    'big = ff.from_dict({"n": [1, 2, 3]}).filter(ff.col("n") >= least)',
  );
  await app.expectCells("Preview", [["3"]]);
  await page.getByRole("textbox", { name: "least" }).fill("2");
  await app.expectCells("Preview", [["2"], ["3"]]);
  await app.button("Run").click();
  await app.expectCells("Result", [["2"], ["3"]]);
});
