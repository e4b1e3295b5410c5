import type { Page } from "@playwright/test";
import { Api } from "./support/api";
import { expect, test } from "./support/fixtures";
import { held } from "./support/model";

const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const typescript = (words: string, code: string) => ({ text: `${words}\n\`\`\`ts\n${code}\`\`\`` });

const totals = `export function main(buyer: string, count = 1) {
  const price = 10;
  // per item
  const tax = 2;
  // per order
  const fee = 1;

  if (buyer) throw new RangeError("no buyer " + buyer);
  return count * (price + tax + fee);
}
`;

test("a script is changed hunk by hunk, fixed and completed, and its form and schedule are filled from words", async ({
  app,
  page,
  server,
  model,
}) => {
  const api = await Api.beside(page, server);
  const { items } = await api.send("POST", "deployed", {
    items: [{ kind: "script", path: "f/shop/totals", files: { "script.ts": totals } }],
  });
  const saved = async () => (await api.send("GET", `items/${items[0].id}`)).files["script.ts"];
  const [review, { keyboard }] = [field(page, "Proposed changes"), page];
  await page.goto(`${server.url}/#/scripts/${items[0].id}`);

  // The selection and a mention go with the message, and the code is edited while the model writes.
  await app.code.getByText("const price").click();
  await keyboard.press("Home");
  await keyboard.press("Shift+End");
  await keyboard.press("ControlOrMeta+L");
  await expect(app.chat.getByRole("list", { name: "Context" })).toHaveText("Line 2");
  await keyboard.type("Raise the prices @");
  await expect(page.getByRole("option", { name: /^Diff against/ })).toBeVisible();
  await page.getByRole("combobox", { name: "Add context" }).press("Enter");
  await expect(app.chat.getByRole("list", { name: "Context" })).toContainText("Diff against");
  await expect(app.chat.getByRole("textbox")).toBeFocused();
  const raised = totals.replace("= 10", "= 12").replace("= 2", "= 3").replace("fee = 1", "fee = 5");
  const [reply, release] = held(typescript("All three are higher now.", raised));
  model.says(reply);
  await keyboard.press("Enter");
  await expect(app.button("Stop")).toBeVisible();
  await app.code.press("ControlOrMeta+End");
  await keyboard.insertText("// mine");
  release();
  await expect(page.getByText("The copilot proposes a change.")).toBeVisible();
  expect(model.requests.at(-1)).toMatch(/has selected:.{1,12}const price = 10;.*deployed version/);

  await keyboard.press("F7");
  await expect(review).toBeFocused();
  await expect(page.getByText("Change 1 of 3")).toBeVisible();
  expect(await saved()).toBe(`${totals}// mine`);
  await app.expectAccessible();
  await keyboard.press("ArrowDown");
  await keyboard.press("Backspace");
  await keyboard.press("Enter");
  await expect.poll(saved).toBe(`${totals.replace("fee = 1", "fee = 5")}// mine`);
  await page.reload();
  await expect(page.getByText("Change 1 of 1")).toBeVisible();
  await app.button("Apply").click();
  await expect(app.code).toBeFocused();
  const applied = `${raised.replace("= 3", "= 2")}// mine`;
  expect(await saved()).toBe(applied);

  // An error's text goes only by its own button.
  await field(page, "buyer").fill("4711");
  await app.button("Test").click();
  model.says({ text: "I cannot tell which buyer it was." });
  await app.button("AI Fix").click();
  await expect(app.chat).toContainText("I cannot tell");
  expect(model.requests.join()).not.toContain("4711");
  model.says(typescript("It throws for every buyer.", applied.replace("if (buyer)", "if (!buyer)")));
  await app.button("Fix, sharing this message").click();
  await expect(app.chat).toContainText("You shared: RangeError: no buyer 4711");
  await expect(review).toBeVisible();
  await app.button("Apply all").click();
  await expect(app.code).toContainText("if (!buyer)");

  // An explanation proposes nothing, whatever code it shows.
  model.says(typescript("It totals an order. In short:", "export function main() {}\n"));
  await app.button("Explain").click();
  await expect(app.chat).toContainText("export function main() {}");
  await expect(app.button("Explain")).toBeEnabled();
  await expect(review).toBeHidden();

  // Completion waits for the workspace, gives up a request that typing overtakes, and has the user's own switch.
  const completion = page.getByRole("switch", { name: "Complete as I type" });
  await app.button("Write with AI").click();
  await expect(completion).toBeDisabled();
  await api.send("PUT", "model/policy", {
    instructions: "",
    daily_tokens: 0,
    own_keys: false,
    completion: true,
  });
  await expect(completion).toBeChecked();
  await app.expectAccessible();
  await keyboard.press("Escape");
  await expect(completion).toBeHidden();
  const asked = model.requests.length;
  model.says({ text: "", finish: "never" }, typescript("", "const rate = 0.2;\nconst cap = 9;\n"));
  await app.code.press("ControlOrMeta+End");
  await keyboard.insertText("\nconst ra");
  await expect.poll(() => model.requests.length).toBe(asked + 1);
  await keyboard.insertText("te");
  await expect(app.code.locator(".cm-ghost")).toHaveText("= 0.2; const cap = 9;");
  await keyboard.press("Tab");
  await expect.poll(saved).toContain("// mine\nconst rate = 0.2;\nconst cap = 9;");
  expect(model.hangUps).toBe(1);

  await page.getByRole("radio", { name: "Settings" }).click();
  model.says({ text: "Total an order" });
  await app.button("Write the summary from the code").click();
  await expect(field(page, "Summary")).toHaveValue("Total an order");
  await page.getByRole("switch", { name: "AI form filling" }).press("Space");
  await field(page, "Instructions for the model").fill("A dozen is 12.");
  model.says({ text: '{"count": 24}' });
  await field(page, "Fill in the form with AI").fill("two dozen");
  await keyboard.press("Enter");
  await expect(field(page, "count")).toHaveValue("24");
  await expect(field(page, "buyer")).toHaveValue("4711");
  expect(model.requests.at(-1)).toContain("A dozen is 12.");
  await app.expectAccessible();

  await page.goto(`${server.url}/#/schedules/new`);
  model.says({ text: "30 8 * * MON-FRI\nEurope/Paris" });
  await field(page, "Say when it runs").fill("weekdays at half past eight in Paris");
  await keyboard.press("Enter");
  await expect(field(page, "Cron expression")).toHaveValue("30 8 * * MON-FRI");
  await expect(page.getByRole("list", { name: "Next times" }).getByRole("listitem")).toHaveText(
    Array(5).fill(/08:30/),
  );
});

const flow = `value:
  modules:
    - id: a
      value:
        type: rawscript
        language: bun
        content: |
          export function main() {
            throw new TypeError("not yet");
          }
`;

test("an inline step has the same copilot, and a workflow's form is filled from words", async ({
  app,
  page,
  server,
  model,
}) => {
  const api = await Api.beside(page, server);
  const schema = "schema: {type: object, properties: {region: {type: string, enum: [north, south]}}}\n";
  const { items } = await api.send("POST", "deployed", {
    items: [{ kind: "workflow", path: "f/shop/report", files: { "flow.yaml": schema + flow } }],
  });
  await page.goto(`${server.url}/#/workflows/${items[0].id}`);
  const code = field(page, "Code of a");

  await app.button("Test").click();
  await app.button("Show the step a").click();
  model.says(typescript("It was not written yet.", "export function main() {\n  return 1;\n}\n"));
  await app.button("AI Fix").click();
  await app.button("Review changes").click();
  await expect(field(page, "Proposed changes")).toBeFocused();
  await app.expectAccessible();
  await page.keyboard.press("Enter");
  await expect(code).toContainText("return 1;");

  await code.press("ControlOrMeta+A");
  await page.keyboard.press("ControlOrMeta+L");
  await expect(app.chat.getByRole("radio", { name: "Script" })).toBeChecked();
  model.says(typescript("It returns 2.", "export function main() {\n  return 2;\n}\n"));
  await app.say("return 2");
  await app.button("Discard all").click();
  await expect(app.chat).toContainText("Dismissed");
  await expect(code).toContainText("return 1;");

  await app.steps.filter({ hasText: "Start" }).click();
  await page.getByRole("switch", { name: "AI form filling" }).press("Space");
  model.says({ text: '{"region": "east"}' }, { text: '{"region": "south"}' });
  await field(page, "Fill in the form with AI").fill("down south");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Filled in region.")).toBeVisible();
  await expect(page.getByRole("form", { name: "Inputs of the run" })).toContainText("south");
});

test("code is generated and reviewed on a phone", async ({ app, page, model }) => {
  await app.button("New item").click();
  await page.getByRole("menuitem", { name: "Script" }).click();
  await page.setViewportSize({ width: 390, height: 760 });
  await page.getByRole("button", { name: /^TypeScript/ }).click();
  await app.button("Close the copilot").click();
  await app.button("Write with AI").click();
  model.says(typescript("Here it is.", totals));
  await page.keyboard.type("total an order\n");
  await app.button("Review changes").click();
  await app.button("Apply all").click();
  await expect(app.code).toContainText("const price = 10;");
  expect(model.requests.at(-1)).not.toContain("Hello");
});
