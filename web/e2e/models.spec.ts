import { writeFile } from "node:fs/promises";
import path from "node:path";
import { text as readText } from "node:stream/consumers";
import { expect, test } from "./support/fixtures";
import { code, modelKey } from "./support/model";
import { root } from "./support/programs";
import { type Block, site, streamMessage } from "./support/sites";

test("settings test the connection and never show a secret again", async ({ app, page, spareModel }) => {
  const dialog = page.getByRole("dialog", { name: "Model settings" });
  spareModel.says({ text: "OK" });
  await app.ask("anything");
  await expect(app.button("Download and use").first()).toBeVisible();
  await app.expectAccessible();

  await app.fillModelSettings(spareModel.url, "wrong");
  await app.button("Test connection").click();
  await expect(dialog.getByRole("alert")).toContainText("API key");
  await app.button("Advanced").click();
  await app.button("Add a header").click();
  await page.getByRole("textbox", { name: "Header" }).fill("X-Tenant");
  await page.getByLabel("Its value").fill("tenant-42");
  await page.getByLabel("API key").fill(modelKey);
  await app.expectAccessible();
  await app.button("Save").click();
  await expect(dialog).toBeHidden();
  await expect(app.chat.getByRole("textbox")).toHaveValue("anything");

  await page.getByRole("button", { name: "scripted: model settings" }).click();
  await page.getByRole("tab", { name: "OpenAI-compatible server" }).click();
  await app.button("Advanced").click();
  await expect(page.getByRole("textbox", { name: "Header" })).toHaveValue("X-Tenant");
  await expect(page.getByLabel("Its value")).toHaveValue("");
  await expect(page.getByLabel("API key")).toHaveValue("");
  await app.button("Test connection").click();
  await expect(dialog).toContainText("The model answers");

  await app.button("Forget").click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Forget" }).click();
  await expect(page.getByRole("tab", { name: "Your models" })).toBeHidden();
  await app.button("Close").click();
  await expect(app.button("Connect a model")).toBeVisible();
});

test("on-device AI downloads with progress, or takes a file", async ({ app, page, server }, info) => {
  const ranges: string[] = [];
  const hub = await site((request, response) => {
    if (ranges.push(String(request.headers.range)) > 1) response.writeHead(403).end();
    else response.write(Buffer.alloc(30e6));
  });
  await server.stop();
  await server.start({
    HF_ENDPOINT: hub.url,
    HEADRACE_LLAMA_SERVER: path.join(root, "web/e2e/support/llama/llama-server.mjs"),
  });
  await page.emulateMedia({ colorScheme: "dark" });
  await page.goto(server.signInLink);
  const dialog = page.getByRole("dialog", { name: "Model settings" });
  const card = page.getByRole("region", { name: "Qwen3.5 4B" });

  await app.button("Connect a model").click();
  await card.getByRole("button", { name: "Download and use" }).click();
  await expect(card.getByRole("progressbar")).toContainText("of 2.7 GB");
  await page.reload();
  await page.getByRole("button", { name: "Downloading Qwen3.5 4B: model settings" }).click();
  await expect(card.getByRole("progressbar")).toContainText("30 MB of 2.7 GB");
  await app.expectAccessible();
  await card.getByRole("button", { name: "Stop" }).click();
  await card.getByRole("button", { name: "Resume" }).click();
  await expect(dialog.getByRole("alert")).toContainText("refused the download");
  expect(ranges).toEqual(["bytes=0-", "bytes=30000000-"]);
  await dialog.getByRole("alert").getByRole("button", { name: "Dismiss" }).click();
  await expect(dialog.getByRole("alert")).toBeHidden();
  await app.button("Delete Qwen3.5 4B").click();
  await app.button("Delete").click();
  await expect(card.getByRole("button", { name: "Download and use" })).toBeVisible();
  hub.close();

  const file = info.outputPath("own.gguf");
  await app.button("Use a model file of your own").click();
  await page.getByRole("textbox", { name: "GGUF file" }).fill(file);
  await app.button("Use this file").click();
  await expect(dialog.getByRole("alert")).toContainText("There is no model file");
  await writeFile(file, "GGUF");
  await app.button("Use this file").click();
  await expect(dialog).toContainText("own.gguf is running");
  await app.button("Stop now").click();
  await expect(dialog).toContainText("is at rest");
  await page.getByRole("tab", { name: "Your models" }).click();
  await app.button("Test this model").click();
  await expect(dialog.getByRole("definition").first()).toHaveText(/^[1-9]\d* of \d+$/); // some tasks have no answer
  await expect(app.button("Test this model")).toBeVisible();
  await app.button("Each task").click();
  await expect(dialog.getByRole("listitem").first()).toContainText("Declined");
  await app.expectAccessible();
  await app.button("Close").click();
  await app.ask("the busiest three");
  await expect(app.chat).toContainText("this model is a stand-in");
  await page.getByRole("link", { name: "Chats" }).click();
  await expect(page.getByRole("main")).toContainText("The on-device model is small");
});

const found = (url: string, title: string) => ({
  type: "web_search_result",
  url,
  title,
  encrypted_content: "x",
});
const researched = (source: string): Block[] => [
  [
    { type: "thinking", thinking: "" },
    { type: "thinking_delta", thinking: "The picture lists three docks, so I keep the first three." },
    { type: "signature_delta", signature: "signed" },
  ],
  [
    { type: "server_tool_use", id: "search", name: "web_search", input: {} },
    { type: "input_json_delta", partial_json: '{"query": "busiest bike docks"}' },
  ],
  [
    {
      type: "web_search_tool_result",
      tool_use_id: "search",
      content: [found(source, "<b>Docks</b> by use"), found("javascript:void(0)", "No address")],
    },
  ],
  [
    { type: "text", text: "" },
    { type: "text_delta", text: code("top = busiest.head(3)").text },
  ],
];

test("the chat switches models, takes pictures and shows a reply's workings", async ({ app, page }) => {
  const requests: string[] = [];
  const claude = await site(async (request, response) => {
    if (request.method === "GET") {
      response.writeHead(200, { "Content-Type": "application/json" });
      response.end(JSON.stringify({ data: [{ id: "claude-opus-5-5" }], has_more: false }));
      return;
    }
    requests.push(await readText(request));
    streamMessage(response, researched(`http://${request.headers.host}/top`));
  });
  await app.button("Connect a model").click();
  await page.getByRole("tab", { name: "DeepSeek" }).click();
  await page.getByLabel("API key").fill("never sent");
  await app.button("Save").click();
  const picture = { name: "docks.png", mimeType: "image/png", buffer: await app.steps.first().screenshot() };
  const attach = () => app.chat.locator("input[type=file]").setInputFiles(picture);
  await attach();
  await expect(page.getByText("deepseek-v4-pro reads only text")).toBeVisible();
  await app.button("Dismiss message").click();

  const switcher = app.chat.getByRole("button", { name: "switch model or effort" });
  await switcher.click();
  await page.getByRole("menuitem", { name: "Model settings" }).click();
  await page.getByRole("tab", { name: "Anthropic" }).click();
  await page.getByLabel("API key").fill("any");
  await app.button("Advanced").click();
  await page.getByRole("textbox", { name: "Address" }).fill(claude.url);
  await app.button("Fetch the list").click();
  await expect(app.button("1 model")).toBeVisible();
  await page.getByRole("combobox", { name: "Model" }).fill("opus");
  await page.getByRole("option", { name: "claude-opus-5-5" }).click();
  await app.button("Save").click();
  await expect(page.getByRole("region", { name: "claude-opus-5-5" })).toContainText("Default");
  await app.expectAccessible();
  await app.button("Close").click();
  await switcher.click();
  await app.expectAccessible();
  await page.getByRole("menuitemradio", { name: "Low" }).click();
  await expect(switcher).toHaveText("claude-opus-5-5 · Low");

  await attach();
  const transfer = await page.evaluateHandle(
    (bytes) => {
      const files = new DataTransfer();
      files.items.add(new File([new Uint8Array(bytes)], "other.png", { type: "image/png" }));
      return files;
    },
    [...picture.buffer],
  );
  const box = app.chat.getByRole("textbox");
  await box.dispatchEvent("drop", { dataTransfer: transfer });
  await app.button("Remove other.png").click();
  await box.evaluate(
    (field, clipboardData) =>
      field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true })),
    transfer,
  );
  await expect(app.chat.getByRole("list", { name: "Attached pictures" }).getByRole("img")).toHaveCount(2);
  await app.ask("keep the docks in these pictures");

  await expect(app.chat).toContainText("You shared 2 pictures");
  await expect(app.chat).toContainText("1 round · 2,400 tokens in, 85 out");
  await expect(app.chat.getByRole("img", { name: "Attachment 2" })).not.toHaveJSProperty("naturalWidth", 0);
  expect(requests[0]).toContain('"effort":"low"');
  expect(requests[0]?.match(/image\/png/g)).toHaveLength(2);
  await app.button("Thinking").click();
  await expect(app.chat).toContainText("so I keep the first three");
  await expect(app.chat.getByRole("region", { name: "Web search" })).toContainText("busiest bike docks");
  await expect(app.chat.getByRole("link", { name: "<b>Docks</b> by use" })).toHaveAttribute(
    "rel",
    "noreferrer",
  );
  await expect(app.chat.getByRole("link", { name: "No address" })).toHaveCount(0);
  await app.expectAccessible();

  await app.button("What was sent").click();
  await expect(page.getByRole("dialog")).toContainText("keep the docks in these pictures");
  await app.expectAccessible();
  await app.button("Exactly as sent").click();
  expect(await page.getByRole("region", { name: "Request 1 as sent" }).textContent()).toBe(requests[0]);
  claude.close();
});
