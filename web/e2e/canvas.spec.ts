import type { Page } from "@playwright/test";
import type { App } from "./support/app";
import { Canvas } from "./support/canvas";
import { expect, test } from "./support/fixtures";
import { code } from "./support/model";

const trips = 'trips = ff.read_csv("sample_bike_trips.csv")';
const docks = 'docks = ff.read_csv("sample_bike_docks.csv")';
const long = 'long = trips.filter(ff.col("minutes") > 30)  # half an hour';

/** The open pipeline's files, as the server has them. */
async function stored(page: Page): Promise<Record<string, string>> {
  const { origin, hash } = new URL(page.url());
  return (await (await page.request.get(`${origin}/api/${hash.slice(2)}`)).json()).files;
}

const expectCode = (page: Page) => expect.poll(async () => (await stored(page))["pipeline.py"]);

const expectFocusInForm = (page: Page) =>
  expect(page.getByRole("region", { name: /^Settings/ }).locator(":focus")).toHaveCount(1);

/** Writes a pipeline, and leaves the canvas alone on show. */
async function start(app: App, ...lines: string[]) {
  await app.newPipeline();
  await app.write(...lines);
  await expectCode(app.page).toContain(lines.at(-1));
  // Places are stored with the typing.
  await expect.poll(async () => (await stored(app.page))["layout.json"]).toContain("position");
  await app.page.getByRole("radio", { name: "Canvas" }).click();
  return new Canvas(app);
}

async function expectAccessibleInBothThemes(app: App) {
  for (const colorScheme of ["dark", "light"] as const) {
    await app.page.emulateMedia({ colorScheme });
    await app.expectAccessible();
  }
}

test("steps are added, wired and removed with the pointer", async ({ app, page }) => {
  const canvas = await start(app, trips, long, "few = long.head(3)");
  const original = await stored(page);
  const places = await canvas.places();
  const bare = (across = 0.9) => canvas.pointIn(canvas.root, across, 0.15);
  const deselect = async () => page.mouse.click(...(Object.values(await bare(0.97)) as [number, number]));

  await test.step("a step put into a link makes room, and one undo takes it all back", async () => {
    await canvas.link("long", "few").getByRole("button", { name: "Insert" }).click();
    await canvas.pick("sort");
    await expect(app.steps).toHaveCount(4);
    await expect(canvas.link("long", "few")).toHaveCount(0);
    await expect(app.steps.filter({ hasText: "Incomplete" })).toHaveCount(1);
    await expectFocusInForm(page);
    const { few, ...others } = await canvas.places();
    expect(others).toMatchObject({ trips: places.trips, long: places.long });
    expect(Object.values(others)).toContain(places.few);
    expect(few).not.toBe(places.few);
    await expectAccessibleInBothThemes(app);
    await app.button("Undo").click();
    await expect.poll(() => stored(page)).toEqual(original);
    await expect.poll(() => canvas.places()).toEqual(places);
  });

  await test.step("a file dragged from the sidebar is read", async () => {
    await app.button("sample_bike_docks.csv").dragTo(canvas.root, { targetPosition: { x: 720, y: 140 } });
    await expect(app.step("sample_bike_docks")).toContainText(/\d+ columns/);
    await app.step("sample_bike_docks").getByText("sample_bike_docks", { exact: true }).dblclick();
    await canvas.root.getByRole("textbox").fill("docks");
    await page.keyboard.press("Enter");
    await expect(app.step("docks")).toBeVisible();
  });

  await test.step("a join says what it lacks, until a link is dragged to it", async () => {
    await canvas.output("few").click();
    await canvas.pick("join");
    const join = app.steps.filter({ hasText: "Incomplete" });
    await expect(join).toContainText(/needs its right input.*left.*right/);
    await expectFocusInForm(page);
    await page.keyboard.press("Escape");
    await page.keyboard.press("F2");
    await canvas.root.getByRole("textbox").fill("both");
    await page.keyboard.press("Enter");
    await expect(app.step("both")).toBeVisible();
    await deselect();
    await canvas.drag(await canvas.pointIn(canvas.output("docks")), await canvas.pointIn(app.step("both")));
    await expectCode(page).toContain("few.join(docks");
  });

  await test.step("a cycle is refused with the reason", async () => {
    await canvas.drag(await canvas.pointIn(canvas.output("few")), await canvas.pointIn(app.step("long")));
    await expect(page.getByRole("alert")).toContainText("would make a circle");
    await app.button("Dismiss message").click();
    await expectCode(page).toContain(long);
  });

  await test.step("a link's end is moved, and a link is deleted", async () => {
    const end = await canvas.pointIn(
      canvas.link("long", "few").locator(".react-flow__edgeupdater-source"),
      0.5,
      0.85,
    );
    await canvas.drag(end, await canvas.pointIn(app.step("trips")));
    await expectCode(page).toContain("few = trips.head(3)");
    await canvas.link("trips", "long").getByRole("button", { name: "Disconnect" }).click();
    await expect(app.step("long")).toContainText("Incomplete");
    await app.button("Undo").click();
    await canvas.link("trips", "long").getByText("120 rows").click();
    await page.keyboard.press("Delete");
    await expect(app.step("long")).toContainText("Incomplete");
    await page.keyboard.press("ControlOrMeta+Z");
    await expectCode(page).toContain(long);
  });

  await test.step("a link let go on the bare canvas asks for a step", async () => {
    await canvas.drag(
      await canvas.pointIn(canvas.output("long")),
      await canvas.pointIn(canvas.root, 0.12, 0.7),
    );
    await expect(canvas.palette).toContainText("after long");
    await expectAccessibleInBothThemes(app);
    await canvas.pick("unique");
    await expectCode(page).toContain("long.unique(");
    await expectFocusInForm(page);
    await deselect();
    expect(await canvas.places()).toMatchObject(places);
  });

  await test.step("a box selects steps, which move and go together", async () => {
    await page.keyboard.down("Shift");
    await canvas.drag(
      await canvas.pointIn(app.step("trips"), 0.3, -0.15),
      await canvas.pointIn(app.step("long"), 0.6),
    );
    await page.keyboard.up("Shift");
    await canvas.drag(await canvas.pointIn(app.step("trips")), await canvas.pointIn(app.step("trips"), 0.2));
    await expect.poll(async () => (await canvas.places()).long).not.toBe(places.long);
    expect((await canvas.places()).few).toBe(places.few);
    await app.step("long").click({ button: "right" });
    await expectAccessibleInBothThemes(app);
    await page.getByRole("menuitem", { name: "Delete" }).click();
    await expectCode(page).not.toMatch(/^(trips|long) =/m);
    await app.button("Undo").click();
    await expectCode(page).toContain(long);
  });
});

test("a pipeline is built, arranged and run by keyboard alone", async ({ app, page }) => {
  const canvas = new Canvas(app);
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  async function write(key: string, text: string) {
    await press(key);
    await expect(canvas.root.getByRole("textbox")).toBeFocused();
    await page.keyboard.type(text);
    await press("Enter");
  }
  async function add(query: string, name: string) {
    await press("a");
    await canvas.pick(query);
    await expectFocusInForm(page);
    await press("Escape");
    await expect(canvas.root).toBeFocused();
    await write("F2", name);
    await canvas.expectCurrent(name);
    await expect(canvas.root).toBeFocused();
  }

  await press("ControlOrMeta+K");
  await expectAccessibleInBothThemes(app);
  await canvas.pick("new pipeline");
  await expect(page.getByText("Start with your data")).toBeVisible();
  await add("docks.csv", "docks");
  await add("head", "first");
  await write("d", "A <b>few</b> docks");
  await expect(app.step("first")).toContainText("A <b>few</b> docks");

  await test.step("a name that will not do is refused where it is typed", async () => {
    await write("F2", "?!");
    await expect(app.step("first").getByRole("alert")).toContainText("needs a letter");
    await press("Escape");
    await expect(canvas.root).toBeFocused();
  });

  await test.step("connect and disconnect", async () => {
    await add("concat", "twice");
    await press("c");
    await canvas.pick("docks");
    await expectCode(page).toMatch(/concat\(\[first, docks\]/);
    await press("ArrowUp");
    await canvas.expectCurrent("first");
    await press("Shift+C");
    await canvas.pick("docks");
    await expect(app.step("first")).toContainText("Incomplete");
    await press("ControlOrMeta+Z");
    await expect(app.step("first")).not.toContainText("Incomplete");
  });

  await test.step("move, undo, redo and tidy", async () => {
    const places = await canvas.places();
    await press("Alt+ArrowRight");
    await expect.poll(() => canvas.places()).not.toEqual(places);
    const moved = await canvas.places();
    expect({ ...moved, first: places.first }).toEqual(places);
    await expect(app.button("Redo")).toBeDisabled();
    await press("ControlOrMeta+Z");
    await expect.poll(() => canvas.places()).toEqual(places);
    await press("ControlOrMeta+Shift+Z");
    await expect.poll(() => canvas.places()).toEqual(moved);
    await press("t");
    await expect.poll(() => canvas.places()).not.toEqual(moved);
  });

  await test.step("the clipboard holds code", async () => {
    await page.context().grantPermissions(["clipboard-read"]);
    const clipboard = () => expect.poll(() => page.evaluate(() => navigator.clipboard.readText()));
    await press("Shift+ArrowUp", "ControlOrMeta+C");
    await clipboard().toMatch(/docks = ff\.read_csv.*first = docks\.head/s);
    await press("ControlOrMeta+V");
    await expect(app.steps).toHaveCount(5);
    await press("ControlOrMeta+D");
    await expect(app.steps).toHaveCount(7);
    await press("ControlOrMeta+X");
    await expect(app.steps).toHaveCount(5);
    await press("ControlOrMeta+A", "Delete");
    await expect(page.getByText("Start with your data")).toBeVisible();
    await press("ControlOrMeta+Z", "ControlOrMeta+Z", "ControlOrMeta+Z", "ControlOrMeta+Z");
    await expect(app.button("Redo")).toBeEnabled();
    await expect(app.steps).toHaveCount(3);
  });

  await test.step("deleting a step joins its neighbours", async () => {
    await press("Escape", "ArrowDown", "ArrowDown");
    await canvas.expectCurrent("first");
    await press("Shift+F10");
    await expect(page.getByRole("menuitem").first()).toBeFocused();
    await press("End", "Enter");
    await expectCode(page).toMatch(/concat\(\[docks, docks\]/);
  });

  await press("ControlOrMeta+Enter");
  await expect(app.rows).toContainText("Succeeded");
  await press("?");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Tidy the layout");
  await expectAccessibleInBothThemes(app);
});

test("no edit moves a step that it does not touch, and looking changes nothing", async ({
  app,
  page,
  model,
}) => {
  const canvas = new Canvas(app);
  const sample = await stored(page);
  await app.steps.first().click();
  await page.reload();
  await expect(app.steps.first()).toBeVisible();
  await expect(app.button("Undo")).toBeDisabled();
  expect(await stored(page)).toEqual(sample);

  await start(app, trips, long, "few = long.head(3)");
  const places = await canvas.places();
  await app.write(trips, docks, long, "few = long.head(3)", "last = trips.tail(1)");
  await expect(app.steps).toHaveCount(5);
  const typed = await canvas.places();
  expect(typed).toMatchObject(places);

  model.says(code("del long", "once = docks.unique()", "last = docks.tail(1)", "few = trips.head(4)"));
  await app.ask("tidy up the trips");
  await expect(app.step("long")).toContainText("Removed");
  await expect(app.step("last")).toContainText("Rewired");
  await expect(app.step("few")).toContainText("Changed");
  await expect(canvas.link("trips", "last")).toHaveAccessibleName(/removed/);
  await expect(canvas.link("docks", "last")).toHaveAccessibleName(/added/);
  const proposed = await canvas.places();
  expect(proposed).toMatchObject(typed);
  await page.getByRole("region", { name: "Proposed change" }).getByRole("button", { name: "Accept" }).click();
  await expect(app.step("long")).toBeHidden();
  await page.reload();
  const { long: _, ...kept } = proposed;
  await expect.poll(() => canvas.places()).toEqual(kept);
});

test("steps show their rows, and how they stand with the last run", async ({ app, page }) => {
  const numbers = 'numbers = ff.from_dict({"n": ["1", "2", "x"]})';
  const canvas = await start(app, numbers, 'whole = numbers.head(2).select(ff.col("n").cast(ff.Int64))');
  await expect(canvas.link("head", "whole")).toContainText("2 rows");
  await app.button("Run").click();
  await expect(app.rows).toContainText("Succeeded");
  await app.write(numbers, 'whole = numbers.head(3).select(ff.col("n").cast(ff.Int64))');
  await expect(app.step("head")).toContainText("Stale");
  await expect(app.step("numbers")).not.toContainText("Stale");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(app.step("whole")).toContainText("Failed");
});

test("large, wide and oddly named pipelines stay usable in a narrow window", async ({ app, page }) => {
  const canvas = new Canvas(app);
  const markup = "<img src=x onerror=alert(1)> & <b>more</b>".repeat(2);
  const columns = Array.from({ length: 1000 }, (_, n) => `column_${n}`);
  await app.newPipeline();
  await app.upload({ "wide.csv": `${columns}\n${columns.map((_, n) => n)}\n` });
  await start(
    app,
    `s0 = ff.read_csv("wide.csv", description="${markup}")`,
    's1 = s0.select("column_1")',
    ...Array.from({ length: 198 }, (_, n) => `s${n + 2} = s${n + 1}.head(${n + 1})`),
  );
  await page.setViewportSize({ width: 1100, height: 760 });
  await expect(app.step("s0")).toContainText("1,000 columns");
  await expect(app.step("s0")).toContainText(markup);
  await expect(page.getByRole("img", { name: "Minimap" })).toBeVisible();
  expect(await app.steps.count()).toBeLessThan(20);

  await app.step("s0").click();
  for (let step = 0; step < 12; step++) await page.keyboard.press("ArrowDown");
  await expect(app.step("s12")).toBeInViewport({ ratio: 1 });
  await expect(app.chat).toBeInViewport({ ratio: 1 });
  await expect(app.button("Run")).toBeInViewport({ ratio: 1 });
  await expect(page.getByRole("region", { name: /^Settings/ })).toBeInViewport({ ratio: 1 });
  expect((await canvas.root.boundingBox())?.width).toBeGreaterThan(400);
});
