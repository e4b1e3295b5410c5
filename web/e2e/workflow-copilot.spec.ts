import type { Page } from "@playwright/test";
import type { App } from "./support/app";
import { expect, test } from "./support/fixtures";
import { call } from "./support/model";

const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const script = (code: string, inputs = "") => ({ text: `\`\`\`ts\n${code}\n\`\`\`\n${inputs}` });

async function newWorkflow(app: App) {
  await app.button("New item").click();
  await app.page.getByRole("menuitem", { name: "Workflow" }).click();
  await expect(app.step("Start")).toContainText("No inputs");
}

async function pick(page: Page, words: string) {
  await page.getByRole("dialog").getByRole("combobox").fill(words);
  await page.getByRole("option", { name: words }).click();
}

test("an outline is written step by step, and the assists wire what is added", async ({
  app,
  page,
  model,
}) => {
  const builder = page.getByRole("complementary", { name: "Step-by-step builder" });
  const press = (name: string) => builder.getByRole("button", { name, exact: true }).click();
  const accept = async (shown: string) => {
    await expect(page.getByRole("region", { name: "Review" })).toContainText(shown);
    await press("Accept");
  };
  async function add(part: string, to: string, name: string, instructions: string) {
    await press(`Add to ${to}`);
    await page.getByRole("menuitem", { name: part }).click();
    await expect(field(page, name)).toBeFocused();
    await page.keyboard.insertText(instructions);
  }
  await newWorkflow(app);

  await test.step("the outline is kept in the workflow", async () => {
    await app.button("Build step by step").first().click();
    await press("First step");
    await field(page, "Step a").fill("Make up three orders");
    await add("Loop", "the workflow", "For each b", "order");
    await field(page, "Step c").fill("Tell Slack about the order");
    await expect(builder.getByRole("list", { name: "Ready-made scripts" })).toContainText("hub/chat/slack");
    await expect(app.step("c")).toContainText("Tell Slack about the order");
    await app.expectSaved();
    await page.reload();
    await expect(field(page, "Step c")).toHaveValue("Tell Slack about the order");
    await app.expectAccessible();
    expect(model.requests).toEqual([]);
  });

  await test.step("each step waits for its review, and a ready-made script is offered first", async () => {
    model.says(
      script(
        "export async function main(count = 3) {\n  return { orders: [40, 150, 220].slice(0, count).map((total) => ({ total })) };\n}",
      ),
      { text: "results.a.orders" },
      { text: 'webhook_url: flow_input.hook\ntext: "Order of " + flow_input.iter.value.total' },
    );
    await press("Write 3 steps");
    await expect(app.step("a")).toContainText("Changed");
    await app.expectAccessible();
    await accept("[40, 150, 220]");
    await accept("results.a.orders");
    expect(model.requests[1]).toContain("[40, 150, 220]");
    await builder.getByRole("button", { name: "Post a message to Slack" }).click();
    await accept("flow_input.hook");
    await expect(app.step("Start")).toContainText("1 input: hook");
  });

  await test.step("one step is regenerated from edited instructions", async () => {
    model.says(
      script(
        "export async function main(total: number) {\n  return total * 2;\n}",
        "total: flow_input.iter.value.total",
      ),
    );
    await field(page, "Step c").fill("Double the total");
    await press("Regenerate");
    await accept("total * 2");
    await expect(app.step("Start")).toContainText("No inputs");
    await app.button("Test").click();
    await expect(page.getByRole("region", { name: "Result", exact: true })).toContainText("440");
  });

  await test.step("regenerating all passes over what comes out as it was", async () => {
    model.says(
      script("export async function main() {\n  return { orders: [{ total: 7 }] };\n}"),
      { text: "results.a.orders" },
      script(
        "export async function main(total: number) {\n  return total * 3;\n}",
        "total: flow_input.iter.value.total",
      ),
    );
    await press("Regenerate all");
    await accept("total: 7");
    await accept("total * 3");
    await expect(app.button("Regenerate all")).toBeEnabled();
    await app.button("Test").click();
    await expect(page.getByRole("region", { name: "Result", exact: true })).toContainText("21");
  });

  await test.step("a list is found with no model, and a condition and a summary are written", async () => {
    const asked = model.requests.length;
    await app.button("Add a step after a").click();
    await pick(page, "For loop");
    await expect(app.button("Use results.a.orders")).toBeVisible();
    await app.button("Use results.a.orders").click();
    await expect(app.step("d")).toContainText("each of results.a.orders");
    expect(model.requests).toHaveLength(asked);

    await add("Branches", "d", "If e/0", "it is large");
    await press("Close the builder");
    await app.steps.filter({ hasText: "it is large" }).click();
    model.says({ text: "flow_input.iter.value.total > 100" });
    await app.button("Write the condition from a sentence").click();
    await page.keyboard.type("the total is over 100\n");
    await expect(field(page, "Take this branch if")).toHaveText("flow_input.iter.value.total > 100");

    model.says({ text: "Make three orders" });
    await app.step("a").click();
    await app.button("Write a summary from the code").click();
    await expect(field(page, "Summary")).toHaveValue("Make three orders");
  });
});

test("the chat's change is reviewed on the canvas, merged and undone", async ({ app, page, model }) => {
  const bar = page.getByRole("region", { name: "Proposed change" });
  await newWorkflow(app);

  await test.step("a trigger from the hub, with its schedule on offer", async () => {
    await app.button("Add a step at the start of the workflow").click();
    model.says({ text: "url: flow_input.feed" });
    await pick(page, "Check an RSS or Atom feed for new entries");
    await expect(app.button("Use these inputs")).toBeVisible();
    await app.button("Use these inputs").click();
    await expect(app.step("a")).toContainText("url=flow_input.feed");
    await app.button("Write it from instructions").click();
    await expect(app.button("Deploy, then schedule")).toBeVisible();
  });

  await test.step("the proposal waits, and takes in an edit made meanwhile", async () => {
    const tell =
      "\n    modules:\n      - {id: tell, type: script, path: hub/chat/discord, input_transforms: {webhook_url: $var:f/ops/hook, text: flow_input.iter.value.title}}";
    model.says(call("patch", { edits: [{ old: "\n    modules: []", new: tell }] }), {
      text: "Each entry goes to Discord.",
    });
    await app.button("Copilot").click();
    await app.say("Post each title to Discord");
    await expect(app.step("tell")).toContainText("Added");
    await app.expectAccessible();
    await bar.getByRole("radio", { name: "Current" }).click();
    await app.step("a").click();
    await field(page, "Summary").fill("Watch the blog");
    await app.step("b").click();
    await page.keyboard.press("Delete");
    await bar.getByRole("button", { name: "Compare" }).click();
    await expect(page.getByRole("dialog")).toContainText("Nothing has been overwritten");
    await app.button("Back to the workflow").click();
    await app.button("Undo").click();
    await bar.getByRole("radio", { name: "Proposed" }).click();
    await expect(app.step("a")).toContainText("Watch the blog");
    await app.expectSaved();
    await page.reload();
    await bar.getByRole("button", { name: "Accept" }).click();
    await expect(bar).toBeHidden();
    await expect(app.step("tell")).toContainText("Post a message to Discord");
    await app.button("Undo").click();
    await expect(app.step("tell")).toBeHidden();
    await expect(app.step("a")).toContainText("Watch the blog");
  });

  await test.step("the trigger template comes with its loop, and is offered only scripts that keep state", async () => {
    await newWorkflow(app);
    await app.button("Build step by step").first().click();
    await app.button("Start from a trigger").click();
    await field(page, "Check for a").fill("email");
    await expect(page.getByRole("list", { name: "Ready-made scripts" }).getByRole("button")).toHaveText([
      /unread email/,
    ]);
    await expect(page.getByRole("list", { name: "In b" }).getByRole("textbox")).toHaveAccessibleName(
      "Step c",
    );
  });
});
