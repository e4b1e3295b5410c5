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
  });
});
