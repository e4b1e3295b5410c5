import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { expect, test } from "./support/fixtures";
import { binary } from "./support/programs";

async function connect(transport: Transport) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(transport);
  async function call(name: string, input: Record<string, unknown> = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return (isError ? "error: " : "") + (content as { text: string }[]).map(({ text }) => text).join();
  }
  return { client, call };
}

test("the TypeScript SDK proposes a change, runs it, and lends its own tools", async ({
  app,
  page,
  server,
}) => {
  const outside = createServer(async (request, response) => {
    const lender = new McpServer({ name: "weather", version: "1" });
    lender.registerTool("forecast", { annotations: { readOnlyHint: true } }, () => ({
      content: [{ type: "text", text: "Rain" }],
    }));
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await lender.connect(transport);
    await transport.handleRequest(request, response);
  });
  await once(outside.listen(0, "127.0.0.1").unref(), "listening");
  await page.getByRole("link", { name: "Settings", exact: true }).click();
  await page.getByRole("link", { name: "MCP", exact: true }).click();
  await app.button("Attach a server").click();
  await page.getByRole("textbox", { name: "Name" }).fill("weather");
  await page
    .getByLabel("Its address")
    .fill(`http://127.0.0.1:${(outside.address() as AddressInfo).port}/mcp`);
  await app.button("Attach").click();
  await expect(page.getByRole("row").filter({ hasText: "weather" })).toContainText("forecast");
  await app.expectAccessible();

  const address = await page.getByRole("textbox", { name: "Address" }).inputValue();
  const issued = await page.request.post(`${server.url}/api/tokens`, {
    data: { name: "mcp", scopes: ["view", "run", "edit", "data"] },
  });
  const headers = { Authorization: `Bearer ${(await issued.json()).secret}` };
  const { client, call } = await connect(
    new StreamableHTTPClientTransport(new URL(address), { requestInit: { headers } }),
  );
  expect(await call("weather_forecast")).toBe('"Rain"');
  expect(await call("search_api_endpoints", { query: "list runs" })).toContain("searchRuns");
  expect(await call("get_item")).toContain("sample_bike_docks.csv");
  const code = 'docks = ff.read_csv("sample_bike_docks.csv")\nfirst = docks.head(2)';
  const proposed = await call("propose_change", { path: "From MCP", purpose: "Show two docks", code });
  await page.goto(proposed.slice(proposed.indexOf("http")));
  await app.button("Accept").first().click();
  await expect.poll(() => call("run", { path: "From MCP" })).toContain('"row_count":2');
  await client.close();

  await test.step("over stdio, with no server", async () => {
    const cwd = await mkdtemp(path.join(tmpdir(), "headrace-mcp-"));
    await writeFile(path.join(cwd, "ids.csv"), ["id", ...Array(150).keys()].join("\n"));
    await writeFile(path.join(cwd, "ids.py"), 'import flowfile as ff\nids = ff.read_csv("ids.csv")\n');
    const local = await connect(new StdioClientTransport({ command: binary, args: ["mcp"], cwd }));
    expect(await local.call("check", { file: "ids.py" })).toContain('"name":"id"');
    expect(await local.call("run", { file: "ids.py" })).toContain("50 more rows");
    expect(await local.call("run", { code: 'import flowfile as ff\nx = ff.read_csv("../ids.csv")' })).toMatch(
      /^error: .*outside/,
    );
    await writeFile(path.join(cwd, "up.py"), 'import flowfile as ff\nx = ff.read_csv("../ids.csv")');
    await writeFile(
      path.join(cwd, "up.yaml"),
      "value: {modules: [{id: a, value: {type: pipeline, path: up}}]}",
    );
    expect(await local.call("run", { file: "up.yaml" })).toMatch(/^error: .*outside/);
    expect(await local.call("run", { file: "../ids.py" })).toMatch(
      /^error: .*not a file in the working folder/,
    );
    await local.client.close();
    await rm(cwd, { recursive: true });
  });
});
