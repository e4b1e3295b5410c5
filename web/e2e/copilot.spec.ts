import { text as readText } from "node:stream/consumers";
import type { App } from "./support/app";
import { Canvas } from "./support/canvas";
import { expect, test } from "./support/fixtures";
import { call, code, edit, held } from "./support/model";

const fence = (language: string, ...lines: string[]) => [`\`\`\`${language}`, ...lines, "```", ""].join("\n");

const clipboard = (app: App) => app.page.evaluate(() => navigator.clipboard.readText());

test.use({ permissions: ["clipboard-read"] });

test("an answer streams through a reload, with step links, diagrams and code to copy", async ({
  app,
  page,
  model,
}) => {
  const canvas = new Canvas(app);
  const [answer, finish] = held({ text: "The step `rides` keeps the real trips <img src=x>, " });
  model.says(call("count", { step: "rides" }), answer);
  await app.step("rides").click();
  await expect(app.chat.getByRole("list", { name: "Pinned steps" })).toContainText("rides");
  await app.chat.getByRole("textbox").fill("why does the filter drop rows?");
  await page.keyboard.press("Enter");
  await expect(app.chat).toContainText("keeps the real trips <img src=x>");
  await expect(app.chat.getByRole("textbox")).toBeFocused();
  await app.button("Unpin rides").click();
  await expect(app.chat).toContainText("The whole pipeline");

  await page.reload();
  await expect(app.chat).toContainText("Counting the rows of rides");
  const drawn = fence("mermaid", "flowchart TD", "  trips --> rides --> busiest", "  docks --> busiest");
  const others = fence("mermaid", "no such diagram") + fence("python", "rides.head(3)");
  finish(
    `and [nothing else](https://example.com).\n\n| Step | Rows |\n|---|--:|\n| rides | 12 |\n\n${drawn}${others}`,
  );
  await expect(app.chat).toContainText("<img src=x>, and nothing else.");
  await expect(app.chat.getByRole("img", { name: "Diagram" })).toHaveCount(1);
  await app.chat.getByRole("img", { name: "Diagram" }).evaluate((image: HTMLImageElement) => image.decode());
  await expect(app.chat).toContainText(/could not be drawn\s*no such diagram/);
  await app.button("Copy the code").click();
  expect(await clipboard(app)).toBe("rides.head(3)\n");
  await app.chat.getByRole("link", { name: "rides" }).press("Enter");
  await canvas.expectCurrent("rides");
  await app.expectAccessible();
  await page.emulateMedia({ colorScheme: "dark" });
  await app.expectAccessible();
  await expect(app.button("Undo")).toBeDisabled();
});

test("the Live agent edits as it goes, pauses for typing, and is reverted as one", async ({
  app,
  page,
  model,
}) => {
  const [second, sendSecond] = held(edit("two = few.head(2)"));
  model.says(edit("few = busiest.head(3)"), second, edit("two = few.head(2)"), {
    text: "I added `few` and `two`.",
  });
  await app.showCode();
  await app.say("keep only the top rows");
  await expect(app.chat).toContainText("Switched to Agent");
  await expect(app.step("few")).toBeVisible();
  await expect.poll(() => model.requests.length).toBe(2);

  await app.code.press("ControlOrMeta+End");
  await page.keyboard.type("\nmine = docks.head(1)");
  await app.expectSaved();
  sendSecond();
  await expect(app.chat.getByRole("button", { name: "Resume" })).toBeVisible();
  await app.button("Close the copilot").click();
  await page.reload();
  await expect(page.getByRole("region", { name: "Copilot’s progress" })).toContainText("Paused");
  await app.expectAccessible();
  await app.button("Resume").click();
  await expect(app.step("two")).toBeVisible();
  await app.button("Copilot").click();
  await expect(app.chat).toContainText("Applied");

  await app.button("Revert").click();
  await expect(app.chat).toContainText("Reverted");
  await expect(app.step("few").or(app.step("two"))).toHaveCount(0);
  await expect(app.step("mine")).toBeVisible();

  model.says(edit("one = busiest.head(1)"), { text: "Added." }, { text: "The first row is the busiest." });
  await app.say("keep the first row");
  await expect(app.chat.getByRole("article").last()).toContainText("Applied");
  await app.button("Undo and just answer").click();
  await expect(app.chat).toContainText("The first row is the busiest.");
  await expect(app.step("one")).toBeHidden();
});

test("half-typed code pauses the agent and outlasts Discard", async ({ app, page, model }) => {
  const [second, sendSecond] = held(edit("two = few.head(2)"));
  model.says(edit("few = busiest.head(3)"), second, { text: "Done." });
  await app.showCode();
  await app.say("keep only the top rows");
  await expect(app.code).toContainText("few =");
  await expect.poll(() => model.requests.length).toBe(2);
  await app.code.press("ControlOrMeta+End");
  await page.keyboard.type("\nmine = docks.");
  await app.expectSaved();
  sendSecond();
  await page.keyboard.type("head(1)", { delay: 150 });
  await expect(app.button("Discard")).toBeVisible();
  await app.button("Discard").click();
  await expect(app.chat).toContainText("Reverted");
  await expect(app.code).toContainText("mine = docks.head(1)");
  await expect(app.code).not.toContainText("few =");
});

test("the variant is remembered, and one that stages ends in a review", async ({ app, page, model }) => {
  await app.chooseMode("Agent");
  await page.getByRole("button", { name: /switch model/ }).click();
  await page.getByRole("menuitemcheckbox", { name: "Background suggestions" }).click();
  await app.expectAccessible();
  await page.getByRole("menuitemradio", { name: /^Single-shot/ }).click();
  model.says(edit("few = busiest.head(3)"), { text: "Added `few`." });
  await app.say("top three");
  await expect(app.step("few")).toContainText("Added");
  await page.reload();
  await expect(app.button("Mode: Agent")).toBeVisible();
  await page.getByRole("button", { name: "scripted: model settings" }).click();
  await page.getByRole("tab", { name: "Agent and suggestions" }).click();
  await expect(page.getByRole("button", { name: /Agent variant/ })).toHaveText("Single-shot");
  await expect(page.getByRole("switch", { name: "Background suggestions" })).not.toBeChecked();
  await app.expectAccessible();
  await app.button("Close").click();

  model.says({ text: "", refusal: "scripted does not support tools" }, code("one = busiest.head(1)"), {
    text: "done",
  });
  await app.say("just one");
  await expect(app.chat).toContainText("cannot call tools");
  await expect(app.step("one")).toContainText("Added");
});

test("the palette takes an instruction, and a step has its assists", async ({ app, page, model }) => {
  const canvas = new Canvas(app);
  const [slow, finish] = held({ text: "cannot: there is no price column" });
  model.says(slow, code("few = rides.head(2)"));
  await app.step("rides").click();
  await page.keyboard.press("ControlOrMeta+K");
  await canvas.pick("cheapest two trips");
  const dialog = page.getByRole("dialog", { name: "Tell the copilot" });
  await expect(dialog).toContainText("Writing the change");
  finish();
  await expect(dialog).toContainText("there is no price column");
  await app.expectAccessible();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type("first two trips\n");
  await expect(app.step("few")).toContainText("Added");
  await expect(canvas.root).toBeFocused();
  expect(model.requests).toHaveLength(2);
  await page.keyboard.press("ControlOrMeta+K");
  await canvas.pick("accept");
  await expect(app.chat).toContainText("Added to canvas");

  model.says({ text: "It keeps trips that take a while." });
  await canvas.root.press("e");
  await expect(app.chat).toContainText("It keeps trips that take a while.");

  model.says({ text: "Keep the lengthy trips." });
  await app.button("Ask the copilot").click();
  await page.getByRole("menuitem", { name: "Add description" }).click();
  await expect(app.step("rides")).toContainText("Keep the lengthy trips.");
  await app.button("Undo").click();
  await expect(app.step("rides")).not.toContainText("Keep the lengthy trips.");

  model.says(code('few = rides.sql("SELECT minutes FROM self LIMIT 5")'));
  await app.step("few").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Regenerate code" }).click();
  await expect(page.getByRole("region", { name: "Proposed change" })).toBeVisible();
  await expect(app.button("Run the code to preview")).toBeVisible();
  await app.button("Run the code to preview").click();
  await expect.poll(async () => (await app.cells("Preview")).length).toBe(5);
});

test("runs are asked about beside a chart, and the pipeline is documented", async ({ app, page, model }) => {
  await app.button("Run").click();
  await app.rows.getByRole("radio", { name: "Report" }).click();
  await app.button("Run and time each step").click();
  await expect(app.rows).toContainText("The steps ran one at a time");
  model.says({ text: "`rides` took the longest." });
  await app.button("Ask about the runs").click();
  await expect(page.getByRole("textbox", { name: "Question" })).toBeFocused();
  await page.keyboard.type("what is slowest?\n");
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("took the longest");
  await expect(dialog.getByRole("img", { name: /^Step times/ })).toContainText("rides");
  await app.expectAccessible();
  await app.button("Close").click();

  model.says({ text: "whole pipeline: Finds the busiest docks.\nrides: Keeps the real trips." });
  await app.button("Generate documentation").click();
  await expect(dialog).toContainText("Keeps the real trips.");
  await expect(dialog.getByRole("img", { name: "Diagram" })).toBeVisible();
  const downloading = page.waitForEvent("download");
  await app.button("Download Markdown").click();
  const markdown = await readText(await (await downloading).createReadStream());
  expect(markdown).toContain("Finds the busiest docks.\n\n```mermaid");
  await app.button("Copy as Markdown").click();
  expect(await clipboard(app)).toBe(markdown);
  await app.expectAccessible();
});
