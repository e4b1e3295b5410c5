import { Api } from "./support/api";
import { expect, test } from "./support/fixtures";
import { call } from "./support/model";

test.use({ appsMayFail: true });

const dashboard = `=== App.tsx ===
import { Card, Chart, Page, Table, useBackend } from "@headrace/kit";
import { backend } from "./wmill";

export default function App() {
  const totals = useBackend(backend.totals);
  console.log("first city", totals.data?.[0].city);
  return (
    <Page title="Totals">
      <Card title="By city"><Chart rows={totals} x="city" y="amount" height={160} /></Card>
      <Table rows={totals} />
    </Page>
  );
}
=== backend/totals.yaml ===
{type: pipeline, path: f/sales/totals}
=== backend/sales.ts (deleted) ===
`;

test("an app is built by chat, reviewed file by file, and shown to the model only by choice", async ({
  app,
  page,
  server,
  model,
}) => {
  const api = await Api.beside(page, server);
  await api.deploy(
    "f/sales/totals",
    'import flowfile as ff\ntotals = ff.from_dict({"city": ["Oslo", "Lima"], "amount": [5, 12]})\n',
  );
  const frame = page.frameLocator("iframe:not([inert])");
  const chat = page.getByRole("complementary", { name: "Copilot" });
  const bar = page.getByRole("region", { name: "Proposed change" });
  const inChat = (name: string) => chat.getByRole("button", { name, exact: true });
  async function say(words: string) {
    await chat.getByRole("textbox").last().fill(words);
    await page.keyboard.press("Enter");
  }
  await app.button("New item").click();
  await page.getByRole("menuitem", { name: "App" }).click();
  await expect(frame.getByRole("row")).toHaveCount(13);

  await test.step("a picked element is a chip, and its text is not sent", async () => {
    await app.button("Pick an element").click();
    await frame.getByRole("cell", { name: "North" }).first().click();
    await expect(chat.getByRole("list", { name: "Context" })).toContainText("td “North” App.tsx:");
    model.says(call("write", { code: dashboard }), { text: "It now shows the totals." });
    await say("Show my totals pipeline here");
    await expect(bar).toContainText("App.tsx, backend/sales.ts, backend/totals.yaml");
    expect(model.requests[0]).toMatch(/It is drawn by App.tsx:\d+: .{1,6}Table rows/);
    expect(model.requests[0]).toContain("gives {amount: number, city: string}[]");
    expect(model.requests.join()).not.toMatch(/“North”|Oslo/);
  });

  await test.step("the proposal is previewed, and its back end waits for leave", async () => {
    await expect(frame.getByRole("heading", { name: "Totals" })).toBeVisible();
    await expect(app.button("Let it run")).toBeVisible();
    await expect(frame.getByRole("row")).toHaveCount(0);
    await app.expectAccessible();
    await app.button("Let it run").click();
    await expect(frame.getByRole("row")).toHaveCount(3);
  });

  await test.step("each file has its hunks", async () => {
    await app.button("Apply all").click();
    await expect(page.getByRole("heading", { name: "backend/sales.ts" })).toBeVisible();
    await app.button("Discard all").click();
    await expect(page.getByRole("heading", { name: "backend/totals.yaml" })).toBeVisible();
    await app.button("Apply this change").click();
    await expect(bar).toBeHidden();
    await expect(page.getByRole("treegrid", { name: "Files" })).toContainText("sales.tstotals.yaml");
    await expect(frame.getByRole("cell", { name: "Oslo" })).toBeVisible();
  });

  await test.step("the console and a screenshot go only once they are shared", async () => {
    model.says(call("read_console", {}), call("take_screenshot", {}), { text: "The chart is short." });
    await say("It looks cramped");
    await expect(chat).toContainText("first city Oslo");
    expect(model.requests.join()).not.toContain("Oslo");
    await inChat("Share once").click();
    const picture = chat.getByRole("img", { name: "The app, as the model would see it" });
    await expect(picture).toBeVisible();
    const colors = await picture.evaluate((image: HTMLImageElement) => {
      const { naturalWidth: width, naturalHeight: height } = image;
      const context = new OffscreenCanvas(width, height).getContext("2d");
      context?.drawImage(image, 0, 0);
      return new Set(new Uint32Array(context?.getImageData(0, 0, width, height).data.buffer ?? [])).size;
    });
    expect(colors).toBeGreaterThan(20);
    expect(model.requests.join()).not.toContain("image/");
    await app.expectAccessible();
    await inChat("Share once").click();
    await expect(chat).toContainText("The chart is short.");
    expect(model.requests.at(-1)).toMatch(/first city Oslo.*data:image\/png/s);
    await expect(page.getByRole("list", { name: "Console" })).not.toContainText("SnapDOM");
  });

  await test.step("where no screenshot can be taken, one is pasted", async () => {
    await frame
      .locator("body")
      .evaluate(() => Reflect.deleteProperty(HTMLCanvasElement.prototype, "toDataURL"));
    model.says(call("take_screenshot", {}), { text: "That is better." });
    await say("How does it look now?");
    await chat.getByLabel("Paste a screenshot").evaluate(async (field) => {
      const [canvas, clipboardData] = [new OffscreenCanvas(40, 30), new DataTransfer()];
      canvas.getContext("2d");
      clipboardData.items.add(new File([await canvas.convertToBlob()], "own.png", { type: "image/png" }));
      field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    });
    await inChat("Share once").click();
    await expect(chat).toContainText("That is better.");
    expect(model.requests.at(-1)).toContain("data:image/png");
  });
});

const revenue = `=== App.tsx ===
import { useState } from "react";
import { Button, Card, Chart, Page, Select, Stat, Table, useBackend } from "@headrace/kit";
import { backend } from "./wmill";

export default function App() {
  const [region, setRegion] = useState("");
  const sales = useBackend(backend.sales);
  const rows = { ...sales, data: sales.data?.filter((row) => !region || row.region === region) };
  const actions = (
    <>
      <Select label="Region" all="All" options={sales.data?.map((row) => row.region)} value={region} onChange={setRegion} />
      <Button variant="primary" onClick={() => backend.refresh().then(sales.reload)}>Refresh</Button>
    </>
  );
  return (
    <Page title="Revenue" actions={actions}>
      <Stat label="Total" value={rows.data?.reduce((sum, row) => sum + row.revenue, 0)} />
      <Card title="Revenue by month"><Chart rows={rows} x="month" y="revenue" /></Card>
      <Card><Table rows={rows} /></Card>
    </Page>
  );
}
=== backend/sales.yaml ===
{type: pipeline, path: f/sales/sales}
=== backend/refresh.yaml ===
{type: flow, path: f/sales/refresh}
`;

test("one sentence gives a dashboard that filters, refreshes and is deployed", async ({
  app,
  page,
  server,
  model,
}) => {
  const api = await Api.beside(page, server);
  const orders = "month,region,revenue\n2026-01,North,120\n2026-01,South,80\n2026-02,North,150\n";
  await api.send("POST", "files?name=sales.csv", new Blob([orders]));
  await api.send("POST", "files?name=latest.csv", new Blob([`${orders}2026-03,North,400\n`]));
  await api.deploy("f/sales/sales", 'import flowfile as ff\nsales = ff.read_csv("sales.csv")\n');
  await api.deploy(
    "f/load/copy",
    'import flowfile as ff\nff.read_csv("latest.csv").write_csv("sales.csv")\n',
  );
  const files = { "flow.yaml": "value: {modules: [{id: a, value: {type: pipeline, path: f/load/copy}}]}" };
  await api.send("POST", "deployed", { items: [{ kind: "workflow", path: "f/sales/refresh", files }] });
  const frame = page.frameLocator("iframe:not([inert])");

  const written = { kind: "app", path: "f/sales/revenue", summary: "Revenue", code: revenue };
  model.says(call("write", written), { text: "The dashboard is a draft." });
  await page.getByRole("link", { name: "Chats" }).click();
  await page
    .getByRole("textbox", { name: "Message to the copilot" })
    .fill(
      "Make a dashboard of revenue by month from my sales pipeline, with a region filter and a button that runs the refresh workflow",
    );
  await app.button("Send").click();
  await expect(page.getByRole("region", { name: "What is asked for" })).toContainText("backend.refresh()");
  await app.button("Allow once").click();
  await app.button("Let it run").click();
  await frame.getByLabel("Region", { exact: true }).selectOption("North");
  await expect(frame.getByText("270", { exact: true })).toBeVisible();
  await frame.getByRole("button", { name: "Refresh" }).click();
  await expect(frame.getByText("670", { exact: true })).toBeVisible();
  expect(model.requests[0]).toMatch(/workflow f\/sales\/refresh takes/);
  expect(model.requests.join()).not.toMatch(/North|2026-0/);

  await app.button("Open").click();
  await app.button("Deploy").click();
  await app.button("Deploy v1").click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.goto(page.url().replace("#/apps/", "a/default/"));
  await expect(frame.getByText("750", { exact: true })).toBeVisible();

  await test.step("too many rows are an error, also through a workflow", async () => {
    await api.send(
      "POST",
      "files?name=latest.csv&replace=true",
      new Blob([orders + "2026-04,East,1\n".repeat(10_000)]),
    );
    const many = `import { Table, useBackend } from "@headrace/kit";
import { backend } from "./wmill";
export default () => <Table rows={useBackend(backend.copy)} />;`;
    const files = {
      "App.tsx": many,
      "backend/copy.yaml": "{type: flow, path: f/sales/refresh}",
      "raw_app.yaml": "custom_path: many",
    };
    await api.send("POST", "deployed", { items: [{ kind: "app", path: "f/sales/many", files }] });
    await page.goto(`${server.url}/a/default/many`);
    await expect(frame.getByRole("alert")).toContainText("at most 10,000 rows");
  });
});

test("typing in a data file asks for no completion", async ({ app, page, server, model }) => {
  const api = await Api.beside(page, server);
  const files = { "App.tsx": "export default () => null;", "rows.json": '[{"city": "Oslo"}]' };
  await api.send("POST", "deployed", { items: [{ kind: "app", path: "board", files }] });
  await api.send("PUT", "model/policy", {
    instructions: "",
    daily_tokens: 0,
    own_keys: false,
    completion: true,
  });
  await page.getByRole("link", { name: "board", exact: true }).click();
  async function typeIn(name: string) {
    await page.getByRole("row", { name }).click();
    await app.code.press("ControlOrMeta+End");
    await page.keyboard.insertText("\nconst ra");
  }
  model.says({ text: "" }, { text: "" });
  await typeIn("App.tsx");
  await expect.poll(() => model.requests.length).toBe(1);
  await typeIn("rows.json");
  await page.waitForTimeout(1000); // longer than the pause before a request
  await typeIn("App.tsx");
  await expect.poll(() => model.requests.length).toBeGreaterThan(1);
  expect(model.requests.join()).not.toContain("Oslo");
});
