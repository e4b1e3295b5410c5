import type { Locator, Page } from "@playwright/test";
import { Api } from "./support/api";
import { App } from "./support/app";
import { expect, test } from "./support/fixtures";

const field = (scope: Page | Locator, name: string) => scope.getByRole("textbox", { name, exact: true });
const result = (page: Page) => page.getByRole("region", { name: "Result", exact: true });

async function create({ page }: App, kind: string) {
  await page.getByRole("button", { name: "New item" }).click();
  await page.getByRole("menuitem", { name: kind }).click();
}

async function replace(editor: Locator, text: string) {
  await editor.press("ControlOrMeta+A");
  await editor.page().keyboard.insertText(text);
}

async function pick(page: Page, words: string) {
  await page.getByRole("dialog").getByRole("combobox").fill(words);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("a script is written, tested with a 64-bit integer, and cancelled", async ({ app, page }) => {
  await create(app, "Script");
  await page.getByRole("button", { name: /^TypeScript/ }).click();
  await expect(field(page, "name")).toHaveAttribute("placeholder", "world");

  await replace(app.code, "export function main(id: bigint {");
  await expect(app.problems).toContainText("Line 1");
  await replace(
    app.code,
    `export async function main(id: bigint, wait = false) {
      console.log("looking up", String(id));
      if (wait) await new Promise((resolve) => setTimeout(resolve, 600_000));
      return [{ id, next: id + 1n }];
    }`,
  );
  await field(page, "id").fill("1.5");
  await app.button("Test").click();
  await expect(page.getByText("Write a whole number.")).toBeVisible();
  await field(page, "id").fill("9007199254740993");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(page.getByRole("gridcell")).toHaveText(["9007199254740993", "9007199254740994"]);
  await app.expectAccessible();

  await page.reload();
  await expect(field(page, "id")).toHaveValue("9007199254740993");
  await field(page, "id").fill("7");
  await page.getByRole("checkbox", { name: "wait" }).press("Space");
  await app.button("Test").click();
  await expect(page.getByRole("log", { name: "Log" })).toHaveText("looking up 7");
  await app.button("Cancel").click();
  await expect(page.getByText("Cancelled", { exact: true })).toBeVisible();
});

test("a workflow is built on the canvas, tested in parts, and reviewed", async ({ app, page }) => {
  const canvas = page.getByRole("application", { name: "Canvas" });
  const settings = page.getByRole("region", { name: /^Settings of/ });
  const yaml = field(page, "YAML");
  await create(app, "Workflow");

  await test.step("an input, and a script that reads it", async () => {
    await app.step("Start").click();
    await app.button("Add an input").click();
    await field(settings, "Name").fill("city");
    await page.keyboard.press("Enter");
    await expect(app.step("Start")).toContainText("1 input: city");
    await app.button("Add a step at the start of the workflow").click();
    await pick(page, "TypeScript");
    await replace(
      field(page, "Code of a"),
      "export function main(place: string) { return { stops: [place, 'Oslo'] }; }",
    );
    await expect(app.step("a")).toContainText('required input "place"');
    await app.button("Pick an input or a result for place").click();
    await pick(page, "city");
    await expect(app.step("a")).toContainText("place=flow_input.city");
    await field(page, "city").fill("Bergen");
    await app.button("Test up to here").click();
    await expect(result(page)).toContainText("Bergen");
  });

  await test.step("a loop over part of its result, by keyboard", async () => {
    await canvas.press("a");
    await pick(page, "For loop");
    await app.button("Pick an input or a result for For each item of").click();
    await expect(page.getByRole("option", { name: "results.a.stops[0]" })).toContainText("Bergen");
    await pick(page, "results.a.stops");
    await expect(app.step("b")).toContainText("each of results.a.stops");
    await canvas.press("a");
    await pick(page, "TypeScript");
    await app.button("Pick an input or a result for name").click();
    await pick(page, "iter.value");
    await app.button("Test this step").click();
    await field(page.getByRole("dialog"), "name").fill("alone");
    await page.keyboard.press("Enter");
    await expect(result(page)).toHaveText("Hello, alone");
  });

  await test.step("the whole run waits for an approval", async () => {
    await app.button("Add a step after b").click();
    await pick(page, "Approval");
    await app.button("Add a step after d").click();
    await pick(page, "Pass on");
    await app.button("Close the settings").click();
    await app.button("Test").click();
    await expect(app.step("d")).toContainText("Waiting");
    await app.expectAccessible();
    await app.button("Approve").click();
    await expect(result(page)).toContainText("Hello, Oslo");
    await expect(app.step("b")).toContainText("2 rounds");
    await app.step("c").click();
    await app.button("Test this step").click();
    await page.getByRole("dialog").getByRole("button", { name: "Test this step" }).click();
    await expect(result(page)).toHaveText("Hello, Bergen");
    await field(settings, "Summary").fill("Greet");
    await expect(app.step("c")).toContainText("Stale");
  });

  await test.step("a rename reaches the YAML and keeps its comments, as one undo step", async () => {
    await app.showCode();
    await yaml.press("ControlOrMeta+Home");
    await page.keyboard.insertText("# Greets each stop.\n");
    await app.button("Deploy").click();
    await page
      .getByRole("dialog")
      .getByRole("button", { name: /^Deploy/ })
      .click();
    await expect(page.getByRole("dialog")).toBeHidden();
    await app.step("a").click();
    await field(settings, "Id").fill("route");
    await page.keyboard.press("Enter");
    await expect(app.step("b")).toContainText("results.route.stops");
    await expect(yaml).toContainText("# Greets each stop.");
    await app.expectAccessible();
    await app.button("Review the changes since the last deploy").click();
    await expect(page.getByRole("region", { name: "Review" })).toContainText("Renames 1 step (a to route)");
    await expect(app.step("route")).toContainText("Renamed");
    await app.button("Review the changes since the last deploy").click();
    await app.button("Undo").click();
    await expect(app.step("b")).toContainText("results.a.stops");
  });

  await test.step("moving a step after its reader is an error at once", async () => {
    await app.step("a").click();
    await canvas.press("Alt+ArrowDown");
    await expect(app.problems).toContainText('step "a" has not finished');
  });
});

test("an operator runs the deployed version from its form", async ({ page, browser, server }) => {
  const api = await Api.signIn(page, server);
  const flow = (word: string) => `
    schema: {properties: {size: {type: string, enum: [small, large]}}, required: [size]}
    value:
      modules:
        - id: say
          value:
            type: rawscript
            language: bun
            content: export function main(size) { return "${word} " + size }
            input_transforms: {size: {type: javascript, expr: flow_input.size}}`;
  const { id } = await api.send("POST", "items", {
    kind: "workflow",
    path: "Order",
    files: { "flow.yaml": flow("deployed") },
  });
  await api.send("POST", "deploy", { items: [{ id }] });
  const { version } = await api.send("GET", `items/${id}`);
  await api.send("PUT", `items/${id}`, { base: version, after: { "flow.yaml": flow("draft") } });
  const { link } = await api.send("POST", "invitations", { role: "operator" });

  const operator = new App(await (await browser.newContext()).newPage());
  await operator.page.goto(new URL(link, server.url).href);
  await field(operator.page, "User name").fill("operator1");
  await field(operator.page, "New password").fill("correct horse battery");
  await operator.button("Create account").click();
  await operator.page.getByRole("link", { name: "Order" }).first().click();
  await operator.page.getByRole("button", { name: /size$/ }).click();
  await operator.page.getByRole("option", { name: "large" }).click();
  await operator.button("Run").click();
  await expect(result(operator.page)).toHaveText("deployed large");
  await expect(operator.step("say")).toContainText("Succeeded");
  await expect(operator.page.getByRole("button", { name: /^(Add|Deploy$)/ })).toHaveCount(0);
  await operator.expectAccessible();
  await operator.page.context().close();
});
