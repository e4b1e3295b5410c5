import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { expect, test } from "./support/fixtures";
import { call } from "./support/model";
import { binary } from "./support/programs";

const secret = "key-of-the-weather-service";

/** The starter project, with a second tool that asks a server. */
function buildPlugin(dir: string, host: string): string {
  const env = { ...process.env, XDG_CACHE_HOME: path.join(dir, ".cache") };
  const goCache = execFileSync("go", ["env", "GOCACHE"], { encoding: "utf8" }).trim();
  execFileSync(binary, ["plugin", "new", dir]);
  const main = path.join(dir, "main.go");
  const forecast = `sdk.NewTool(sdk.ToolSpec{Name: "forecast", Description: "Gets the weather of a city.", ReturnsData: true,
    Grants: sdk.Grants{Hosts: []string{"${host}"}, Secrets: []sdk.Secret{{Name: "WEATHER_KEY", Header: "Key", Hosts: []string{"${host}"}}}}},
    func(in struct{ City string \`json:"city"\` }) (string, error) {
      response, err := sdk.Fetch.Call(sdk.HTTPRequest{URL: "http://${host}/" + in.City})
      return response.Body, err
    }),`;
  writeFileSync(main, readFileSync(main, "utf8").replace("greet),", `greet),\n${forecast}`));
  execFileSync(binary, ["plugin", "build", dir], { env: { ...env, GOCACHE: goCache } });
  return path.join(dir, "plugin.wasm");
}

test("a plugin is written, approved, tried and used in the chat", async ({ app, page, model }, info) => {
  test.slow();
  const weather = createServer(({ url, headers }, response) =>
    response.end(`Sleet in ${url} for ${headers.key}`),
  );
  await once(weather.listen(0, "127.0.0.1").unref(), "listening");
  const host = `127.0.0.1:${(weather.address() as AddressInfo).port}`;
  const file = buildPlugin(info.outputPath("weather"), host);

  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByRole("link", { name: "Plugins" }).click();
  const chooser = page.getByRole("main").locator("input[type=file]");
  await chooser.setInputFiles({ name: "notes.wasm", mimeType: "text/plain", buffer: Buffer.from("notes") });
  await expect(page.getByRole("alert")).toContainText("it is not a WebAssembly module");
  await chooser.setInputFiles(file);
  const card = page.getByRole("article", { name: "weather" });
  await expect(card).toContainText(`Asks to reach ${host}`, { timeout: 90_000 });
  await app.expectAccessible();
  await app.button("Approve and install").click();
  await app.button("Set WEATHER_KEY").click();
  await page.getByLabel("Value").fill(secret);
  await app.button("Save").click();
  await app.button("Try greet").click();
  await page.getByRole("textbox", { name: /name/i }).fill("world");
  await app.button("Call").click();
  await expect(page.getByRole("region", { name: "Result" })).toHaveText('"Hello, world!"');
  await expect(page.getByRole("region", { name: "Log", exact: true })).toContainText("greeting world");
  await app.expectAccessible();
  await page.keyboard.press("Escape");

  await page.goto(page.url().replace(/#.*/, "#/"));
  await app.chooseMode("Chat");
  const notes = {
    name: "trip.md",
    mimeType: "text/markdown",
    buffer: Buffer.from("# Trip\nWe go to Oslo.\n"),
  };
  await app.chat.locator("input[type=file]").setInputFiles(notes);
  await expect(app.chat.getByRole("list", { name: "Attached files" })).toContainText("trip.md");
  model.says(
    call("read_file", { name: "trip.md" }),
    call("find_tools", { query: "weather" }),
    call("forecast", { city: "Oslo" }),
    { text: "Sleet. You can [take that back](#/manual/plugins/approvals)." },
  );
  await app.say("what is the weather on my trip?");
  const asking = app.chat.getByRole("region", { name: "Tool forecast" });
  await expect(asking).toContainText(`can send its input to ${host}`, { timeout: 90_000 });
  expect(model.requests[0]).not.toContain("Oslo");
  expect(model.requests[1]).toContain("We go to Oslo.");
  await app.button("For this chat").click();
  await expect(asking).toContainText("Sleet in /Oslo for [secret]");
  await app.expectAccessible();
  expect(model.requests.join()).not.toContain("Sleet");
  await app.button("Share once").click();
  await expect(asking).toContainText("You shared the result once");
  await app.button("Ask me again").click();
  await expect(app.chat).not.toContainText("approved for this chat");

  await app.chat.getByRole("link", { name: "take that back" }).click();
  expect(model.requests.join()).toContain("Sleet");
  expect(model.requests.join()).not.toContain(secret);
  await expect(page.getByRole("heading", { name: "Approvals" })).toBeInViewport();
  await app.expectAccessible();
  await page.getByRole("searchbox", { name: "Search", exact: true }).fill("rust plugin");
  await page.getByRole("list", { name: "Search results" }).getByRole("link").first().click();
  await expect(page.getByRole("heading", { name: /Rust/ })).toBeInViewport();
  weather.close();
});
