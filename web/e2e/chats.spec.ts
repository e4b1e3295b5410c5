import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import type { Page } from "@playwright/test";
import { Api } from "./support/api";
import { App } from "./support/app";
import { expect, test } from "./support/fixtures";
import { call, held } from "./support/model";

const file = (name: string, content: string | Buffer, mimeType = "text/plain") => ({
  name,
  mimeType,
  buffer: Buffer.from(content),
});

const composer = (page: Page) => page.getByRole("textbox", { name: "Message to the copilot" });

async function say(page: Page, message: string) {
  await composer(page).fill(message);
  await expect(new App(page).button("Send")).toBeEnabled();
  await composer(page).press("Enter");
}

/** A black PNG, which is small however many pixels it has. */
async function picture(page: Page, name: string, width: number, height: number) {
  const bytes = await page.evaluate(
    async (size) => {
      const canvas = new OffscreenCanvas(size.width, size.height);
      canvas.getContext("2d")?.fillRect(0, 0, size.width, size.height);
      return new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
    },
    { width, height },
  );
  return file(name, Buffer.from(bytes), "image/png");
}

test("the side panel takes attachments, opens pages in its own tab alone, and moves to a full page", async ({
  app,
  page,
  model,
  context,
  server,
}, { outputDir }) => {
  const panel = page.getByRole("complementary", { name: "Workspace chat" });
  await page.keyboard.press("ControlOrMeta+E");
  await expect(panel.getByRole("textbox")).toBeFocused();
  await expect(app.chat).toBeHidden();
  await app.expectAccessible();

  await panel
    .locator("input[type=file]")
    .setInputFiles([
      file("long.txt", "x".repeat(2 ** 20 + 1)),
      await picture(page, "vast.png", 8000, 5001),
      await picture(page, "sketch.png", 600, 400),
      ...Array.from({ length: 9 }, (_, n) => file(`note${n + 1}.md`, "Ships on Friday.")),
      file("prices.csv", "item,price\nbell,7\n"),
    ]);
  await expect(panel.getByRole("alert")).toContainText(
    /long.txt” is too large.*vast.png” has 8000 by 5001 pixels.*note9.md” is one too many/,
  );
  await app.button("Dismiss message").click();
  await expect(app.button("Send")).toBeDisabled();
  await app.button("Add as data").click();
  await expect(app.button("prices.csv")).toBeVisible();
  await expect(composer(page)).toHaveValue("prices.csv ");

  const folder = path.join(outputDir, "handbook");
  await mkdir(folder, { recursive: true });
  for (const name of ["rules.md", ".env", "staff.csv"]) await writeFile(path.join(folder, name), "text");
  await app.button("Attach").click();
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    page.getByRole("menuitem", { name: /^A folder/ }).click(),
  ]);
  await chooser.setFiles(folder);
  const folders = page.getByRole("list", { name: "Attached folders" });
  await expect(folders).toHaveText("handbook1 file");
  await expect(panel.getByText(/is attached without 1 file.*staff.csv/)).toBeVisible();
  await app.button("Dismiss message").click();
  await expect(panel.getByRole("list", { name: "Attached files" }).getByRole("listitem")).toHaveCount(8);
  await app.expectAccessible();

  const [opening, open] = held(call("open_page", { page: "runs", of: "failed" }));
  model.says(opening, { text: "No run has failed." });
  await say(page, "Show me what failed");
  await expect(panel.getByRole("list", { name: "Attachments" }).getByRole("listitem")).toHaveCount(9);
  await expect(panel.getByRole("list", { name: "Attached files" })).toBeHidden();
  const other = await context.newPage();
  await other.goto(page.url().replace(/#.*/, "#/chats"));
  await expect(other.getByRole("row", { name: /Show me what failed/ })).toContainText("Working");
  await other.getByRole("table").getByRole("link").click();
  await expect(other.getByRole("button", { name: "Stop" })).toBeVisible();
  open();
  await expect(page).toHaveURL(/#\/runs\/status=failed$/);
  await expect(other.getByRole("log")).toContainText("No run has failed.");
  await expect(other).toHaveURL(/#\/chats\/./);
  await other.close();
  expect(model.requests.join()).not.toMatch(/Ships on Friday|bell/);

  await page.getByRole("link", { name: "Items", exact: true }).click();
  await page.reload();
  await expect(panel).toContainText("No run has failed.");
  await expect(folders).toBeVisible();
  await app.button("Enlarge Attachment 1").click();
  await expect(page.getByRole("dialog").getByRole("img")).toHaveJSProperty("naturalWidth", 600);
  await page.keyboard.press("Escape");
  await expect(page).toHaveURL(/#\/items$/);

  await composer(page).fill("Write a plan");
  await app.button("Open as a full page").click();
  await expect(composer(page)).toHaveValue("Write a plan");
  await app.button("Mode: Agent").click();
  await page.getByRole("menuitemradio", { name: /^Plan/ }).click();
  const plan = (text: string) => call("write_artifact", { title: "Plan", text: `# Plan\n\n${text}` });
  model.says(plan("Ship on Monday."), plan("Ship on Tuesday."), { text: "Here it is." });
  await composer(page).press("Enter");
  const document = page.getByRole("article", { name: "Plan", exact: true });
  await expect(document).toContainText("Tuesday");
  await app.button("Version 2 of 2").click();
  await page.getByRole("menuitemradio", { name: /^Version 1/ }).click();
  await app.button("Restore").click();
  await expect(app.button("Version 3 of 3")).toBeVisible();
  await expect(document).toContainText("Monday");
  await app.expectAccessible();

  await app.button("Edit the document").click();
  await page.getByRole("textbox", { name: "Markdown" }).fill("Ship today.");
  model.says(plan("Ship on Thursday."), { text: "Moved." });
  const api = await Api.beside(page, server);
  await api.send("POST", `chats/${page.url().split("/").at(-1)}/turns`, { request: "Later", mode: "plan" });
  await expect(page.getByRole("dialog")).toContainText("Version 4 was saved while you were editing");
  await app.button("Save as a new version").click();
  await expect(app.button("Version 5 of 5")).toBeVisible();
  await expect(document).toHaveText("Ship today.");

  model.says({ text: "I have made the script." });
  await app.button("Build this plan").click();
  await expect(page.getByRole("log")).toContainText("I have made the script.");
  await expect(app.button("Mode: Agent")).toBeVisible();

  await page.setViewportSize({ width: 390, height: 760 });
  await expect(document).toBeHidden();
  await app.button("Move to the side panel").click();
  await expect(page).toHaveURL(/#\/items$/);
  await expect(panel).toContainText("Here it is.");
});

test("folders and files that are dropped together reach one new chat, whose approvals end in every tab", async ({
  app,
  page,
  model,
  context,
}, { outputDir }) => {
  await page.getByRole("link", { name: "Chats" }).click();
  const at = (name: string) => path.join(outputDir, name);
  for (const name of ["one", "two/deep", "empty"]) await mkdir(at(name), { recursive: true });
  for (const name of ["one/a.md", "two/deep/rules.md", "note.md"])
    await writeFile(at(name), "Ships on Friday.");
  const { x = 0, y = 0 } = (await composer(page).boundingBox()) ?? {};
  const browser = await context.newCDPSession(page);
  const data = { items: [], files: ["one", "empty", "two", "note.md"].map(at), dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", { type, x: x + 9, y: y + 9, data });
  }
  await expect(page.getByRole("list", { name: "Attached folders" })).toHaveText("one1 filetwo1 file");
  await expect(page.getByRole("list", { name: "Attached files" })).toContainText("note.md");
  await expect(page.getByRole("alert")).toContainText("“empty” has no text files");
  await expect(page.getByRole("link", { name: "Untitled chat" })).toHaveCount(1);

  const sample = { kind: "pipeline", path: "Sample: bike trips by district" };
  model.says(
    call("read_file", { name: "two/deep/rules.md" }),
    call("write", { kind: "script", path: "u/admin/day", language: "bash", code: "echo Friday" }),
    call("read", sample),
    call("write", { ...sample, code: "top = busiest.head(3)" }),
    { text: "It names the day." },
  );
  await say(page, "Follow the rules");
  await expect(page.getByRole("region", { name: "Tool read_file" })).toContainText("two/deep/rules.md");
  await expect(page.getByText("has no text files")).toBeHidden();
  const other = new App(await context.newPage());
  await other.page.goto(page.url());
  await other.button("For this chat").click();
  await expect(other.button("Ask me again")).toBeVisible();
  await expect(page.getByRole("log")).toContainText("It names the day.");
  await app.button("Ask me again").click();
  await expect(other.button("Ask me again")).toBeHidden();
  expect(model.requests.join()).toContain("Ships on Friday");

  // The sample has never been deployed, so to discard its draft would delete all of it.
  await page.getByRole("radio", { name: "Edits 2" }).click();
  await expect(page.getByRole("list", { name: "Edits" }).getByRole("button", { name: "Deploy" })).toHaveCount(
    2,
  );
  await expect(app.button("Discard")).toHaveCount(1);

  await page.getByRole("button", { name: /switch model/ }).click();
  await expect(page.getByRole("menuitemcheckbox")).toHaveText(["Background suggestions"]);
});

const greet = 'name="$1"\necho "Hello $name"\n';
const relay = `modules:
  - id: draft
    language: bash
    content: echo "Dear all"
    suspend: {required_events: 1}
  - id: done
    type: identity
`;

test("a chat in a fork builds with approval through a restart, and its edits are previewed, discarded and deployed", async ({
  app,
  page,
  model,
  server,
}) => {
  await page.getByRole("link", { name: "Chats" }).click();
  await composer(page).fill("Write a greeting");
  await page.getByRole("button", { name: /^Works in/ }).click();
  await page.getByRole("menuitem", { name: "New fork…" }).click();
  await page.getByRole("textbox", { name: "Name" }).fill("trial");
  await app.button("Create").click();
  await expect(app.button("Works in: trial")).toBeVisible();

  const write = (kind: string, name: string, code: string, more = {}) =>
    call("write", { kind, path: `u/admin/${name}`, code, ...more });
  model.says(write("script", "greet", greet, { language: "bash", test: { name: "you" } }), {
    text: "It greets by name.",
  });
  await composer(page).press("Enter");
  const asked = page.getByRole("region", { name: "What is asked for" });
  await expect(asked).toContainText('echo "Hello $name"');
  await expect(page.getByRole("link", { name: "Write a greeting, in trial, Waiting for you" })).toBeVisible();
  await app.expectAccessible();
  await server.stop();
  await server.start();
  await page.reload();
  await app.button("For this chat").click();
  const log = page.getByRole("log");
  await expect(log).toContainText("It greets by name.");
  await expect(app.code).toContainText("Hello $name");

  model.says(
    write("pipeline", "docks", 'docks = ff.read_csv("sample_bike_docks.csv")\nfew = docks.head(3)'),
    { text: "Three docks." },
  );
  await say(page, "A pipeline with three docks");
  await expect(log).toContainText("Three docks.");
  await expect(app.step("few")).toBeVisible();

  model.says(
    write("schedule", "daily", "schedule: 0 0 9 * * *\nscript_path: u/admin/greet\nargs: {name: all}"),
    { text: "Every morning." },
  );
  await say(page, "Greet daily");
  await expect(page.getByRole("list", { name: "Next times" })).toContainText("9:00");

  model.says(write("workflow", "relay", relay, { test: {} }), { text: "It waits for an approval." });
  await say(page, "A workflow with an approval");
  await app.step("draft").click();
  await expect(page.getByRole("region", { name: "What the chat has made" })).toContainText('echo "Dear all"');
  const jobs = page.getByRole("region", { name: "Background jobs" });
  await expect(jobs).toContainText("Waiting");
  await expect(log).toContainText("It waits for an approval.");
  await app.expectAccessible();
  model.says({ text: "The test was cancelled." });
  await app.button("Cancel the run of u/admin/relay").click();
  await expect(log).toContainText("Cancelled");

  await page.getByRole("radio", { name: "Edits 4" }).click();
  const edit = (name: string) => page.getByRole("listitem", { name: `u/admin/${name}` });
  await edit("daily").getByRole("button", { name: "Discard" }).click();
  await app.button("Delete").click();
  await expect(edit("daily")).toContainText("Deleted");
  await edit("greet").getByRole("button", { name: "Deploy" }).click();
  await app.button("Deploy v1").click();
  await expect(edit("greet")).toContainText("Deployed");
  await edit("docks").getByRole("button", { name: "Changes" }).click();
  await expect(edit("docks")).toContainText("docks.head(3)");
  await app.expectAccessible();

  model.says(call("review_changes", {}), { text: "Two drafts are chosen." });
  await say(page, "Review the changes");
  await expect(app.button("Deploy 2 changes")).toBeVisible();
  await expect(page.getByRole("complementary", { name: "Workspace chat" })).toContainText(
    "Two drafts are chosen.",
  );
});
