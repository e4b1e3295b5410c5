import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import { Api } from "./support/api";
import type { App, Files } from "./support/app";
import { expect, test } from "./support/fixtures";

test.use({ behindProxy: true, appsMayFail: true });

const frameOf = (page: Page) => page.frameLocator("iframe:not([inert])");

async function write(app: App, code: string) {
  await app.code.click();
  await app.page.keyboard.press("ControlOrMeta+a");
  await app.page.keyboard.insertText(code);
}

const dashboard = `import { Button, Chart, Form, NumberField, Page, Table, useBackend } from "@headrace/kit";
import { useState } from "react";
import { backend } from "./wmill";

export default function App() {
  const totals = useBackend(backend.totals);
  const [sales, setSales] = useState<any>();
  console.log("drawn", { rows: totals.data?.length });
  return (
    <Page title="Totals">
      <Chart rows={totals} x="city" y="amount" height={160} />
      <Table rows={totals} />
      <Form submit="Ask" onSubmit={async () => setSales(await backend.sales({ region: "South" }))}>
        <NumberField label="Any" name="any" />
      </Form>
      {sales && <p>{sales.length} sales</p>}
      <Button onClick={() => setSales({ get length() { throw new Error("no length"); } })}>Break</Button>
    </Page>
  );
}
`;

test("an app is written beside its preview, deployed, and opened to anyone", async ({
  app,
  page,
  server,
  browser,
}) => {
  const api = await Api.beside(page, server);
  await api.deploy(
    "f/sales/totals",
    'import flowfile as ff\ntotals = ff.from_dict({"city": ["Oslo", "Lima"], "amount": [5, 12]})\n',
  );
  const frame = frameOf(page);
  const preview = page.getByRole("region", { name: "Preview" });

  await test.step("a new app works as it is", async () => {
    await app.button("New item").click();
    await page.getByRole("menuitem", { name: "App" }).click();
    await expect(frame.getByRole("row")).toHaveCount(13);
    await frame.getByLabel("Region", { exact: true }).selectOption("North");
    await expect(frame.getByRole("row")).toHaveCount(7);
    await app.expectAccessible();
  });

  await test.step("an error has its place, and the last preview stays", async () => {
    await write(app, dashboard);
    await expect(preview.getByRole("alert")).toContainText('there is no runnable "totals"');
    await write(app, 'import secret from "../../secret.key";\nexport default () => secret;');
    await expect(preview.getByRole("alert")).toContainText("outside the app's files");
    await expect(app.button("App.tsx:1")).toBeVisible();
    await expect(frame.getByRole("heading", { level: 1 })).toBeVisible();
  });

  await test.step("a version leaves nothing to those that get its frame", async () => {
    for (const version of [1, 2, 3, 4]) {
      await write(
        app,
        `const found = [window.left, document.querySelectorAll("hr").length];
dispatchEvent(new CustomEvent("ask", { detail: found }));
addEventListener("ask", ({ detail }) => detail.push("listener"));
window.left = setInterval(() => ${version} < 4 && document.title === "4" && document.body.append("timer"), 5);
document.body.append(document.createElement("hr"));
document.title = "${version}";
await new Promise((resolve) => setTimeout(resolve, 20));
export default () => "${version} found " + found;`,
      );
      await expect(frame.locator("body")).toHaveText(`${version} found ,0`);
    }
  });

  await test.step("a picture is uploaded, shown and imported", async () => {
    const picture = await page.screenshot({ clip: { x: 0, y: 0, width: 40, height: 30 } });
    await app.button("Add").click();
    const chooser = page.waitForEvent("filechooser");
    await page.getByRole("menuitem", { name: "Upload files" }).click();
    const named = (name: string) => ({ name, mimeType: "image/png", buffer: picture });
    await (await chooser).setFiles([named("logo.bin"), named("logo.png")]);
    await expect(page.getByRole("alertdialog")).toContainText("“logo.bin” was not added");
    await app.button("Dismiss message").click();
    await expect(page.getByRole("img", { name: "logo.png" })).toHaveJSProperty("naturalWidth", 40);
    await page.getByRole("row", { name: "App.tsx" }).click();
    await write(app, 'import logo from "./logo.png";\nexport default () => <img alt="Logo" src={logo} />;');
    await expect(frame.getByRole("img", { name: "Logo" })).toHaveJSProperty("naturalWidth", 40);
  });

  await test.step("a pipeline gives rows, through the typed client", async () => {
    await app.button("Add").click();
    await page.getByRole("menuitem", { name: "New runnable" }).click();
    await page.getByRole("button", { name: /Pipeline$/ }).click();
    await page.getByRole("option", { name: "f/sales/totals" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Add" }).click();
    await expect(app.code).toContainText("type: pipeline");
    await page.getByRole("row", { name: "wmill.ts" }).click();
    await expect(app.code).toContainText("totals(): Promise<Row[]>");
    await page.getByRole("row", { name: "App.tsx" }).click();
    await write(app, dashboard);
    await expect(frame.getByRole("img", { name: "Amount by City" })).toContainText("Lima");
    await frame.getByRole("button", { name: "Ask" }).click();
    await expect(frame.getByText("6 sales")).toBeVisible();
    await expect(page.getByRole("list", { name: "Console" })).toContainText('drawn {"rows":2}');
    await page.getByRole("radio", { name: /^Runs/ }).click();
    await expect(page.getByRole("list", { name: "Runs" })).toContainText(
      'sales({"region":"South"})Succeeded',
    );
  });

  await test.step("an element leads to its line, and a crash to its own", async () => {
    const activeLine = app.code.locator(".cm-activeLine");
    await app.button("Pick an element").click();
    await frame.getByRole("cell", { name: "Lima" }).click();
    await expect(activeLine).toContainText("<Table");
    await frame.getByRole("button", { name: "Break" }).click();
    await expect(preview.getByRole("alert")).toContainText("The app crashedError: no length");
    await app.button("App.tsx:17").click();
    await expect(activeLine).toContainText("Break");
  });

  await test.step("its address takes a login, until an admin says otherwise", async () => {
    async function share(change: () => Promise<void>) {
      await app.button("Share").click();
      await change();
      await app.button("Save").click();
      await app.button("Deploy").click();
      await page.getByRole("button", { name: /^Deploy v/ }).click();
      await expect(page.getByRole("dialog")).toBeHidden();
    }
    const stranger = await (await browser.newContext()).newPage();
    await share(() => page.getByRole("textbox", { name: "Custom path" }).fill("sales/totals"));
    await stranger.goto(`${server.url}/a/default/sales/totals`);
    await expect(stranger.getByText("Sign in to Headrace")).toBeVisible();
    await share(() => page.getByText("Open to anyone").click());
    await stranger.reload();
    await expect(frameOf(stranger).getByRole("cell", { name: "Oslo" })).toBeVisible();
    await stranger.context().close();
  });
});

test("an app's pictures are compared and merged as pictures", async ({ app, page, server }) => {
  const api = await Api.beside(page, server);
  const code = 'import logo from "./logo.png";\nexport default () => <img alt="Logo" src={logo} />;';
  async function deployLogo(width: number) {
    const picture = await page.screenshot({ clip: { x: 0, y: 0, width, height: 30 } });
    const files = { "App.tsx": code, "logo.png": `data:image/png;base64,${picture.toString("base64")}` };
    await api.send("POST", "deployed", { items: [{ kind: "app", path: "board", files }] });
  }
  const dialog = page.getByRole("dialog");
  const expectWidth = (name: string, width: number) =>
    expect(dialog.getByRole("img", { name })).toHaveJSProperty("naturalWidth", width);
  await deployLogo(10);
  await deployLogo(20);
  await page.getByRole("link", { name: "board", exact: true }).click();
  await page.getByRole("button", { name: /v2/ }).click();
  await expectWidth("Before", 10);
  await expectWidth("After", 20);
  await dialog.getByRole("option", { name: /v1/ }).click();
  await dialog.getByRole("radio", { name: "Files" }).click();
  await expectWidth("logo.png", 10);
  await app.button("Restore v1 as my draft").click();
  await expect(dialog).toBeHidden();

  await deployLogo(30);
  await expect(page.getByText("Behind v3")).toBeVisible();
  await app.button("Deploy").click();
  await expectWidth("Deployed", 30);
  await expect(app.button("Use both")).toBeHidden();
  await app.expectAccessible();
  await app.button("Use mine").click();
  await app.button("Save the merge").click();
  await expectWidth("After", 10);
  await app.button("Deploy v4").click();
  await expect(dialog).toBeHidden();
  await expect(frameOf(page).getByRole("img", { name: "Logo" })).toHaveJSProperty("naturalWidth", 10);
});

test("an app reaches only its own runnables, with their fixed arguments", async ({ page, server }) => {
  const api = await Api.signIn(page, server);
  await api.send("PUT", "variable", { path: "f/keys/token", value: "marker-secret", secret: true });
  const echo =
    "export function main(text: string = '', limit: number = 0, who: string = '') { return { text, limit, who } }";
  const deploy = async (kind: string, path: string, files: Files): Promise<string> => {
    await api.send("POST", "deployed", { items: [{ kind, path, files }] });
    return (await api.send("GET", `items?kind=${kind}&search=${path}`)).items[0].id;
  };
  await deploy("script", "f/other/script", { "script.ts": echo });
  const other = await deploy("app", "f/other/app", {
    "App.tsx": "export default () => 1",
    "backend/echo.ts": echo,
  });
  const theirs = await api.send("POST", `apps/${other}/jobs`, { runnable: "echo" });
  const id = await deploy("app", "f/tests/prober", {
    "App.tsx": await readFile(new URL("support/prober.txt", import.meta.url), "utf8"),
    "theirs.json": JSON.stringify(theirs),
    "backend/echo.ts": echo,
    "backend/echo.yaml": "fields:\n  limit: {type: static, value: 3}\n  who: {type: ctx, ctx: username}\n",
  });

  const answered: string[] = [];
  page
    .context()
    .on("response", (response) => response.url().includes("probe") && answered.push(response.url()));
  await page.goto(`${server.url}/a/default/${id}`);
  const frame = frameOf(page);
  const blocked = "blocked";
  const noJob = "This app started no such job for you.";
  expect(JSON.parse(await frame.locator("pre").innerText())).toEqual({
    origin: "null",
    cookies: blocked,
    storage: blocked,
    parentPage: blocked,
    parentAddress: blocked,
    fetch: blocked,
    post: blocked,
    socket: blocked,
    script: blocked,
    picture: blocked,
    window: blocked,
    fixedArguments: { text: "mine", limit: 3, who: "admin" },
    reference: { text: "$var:f/keys/token", limit: 3, who: "admin" },
    otherArgument: 'echo takes no argument "_ENTRYPOINT" from the page; it takes {text}.',
    otherScript: 'This app has no runnable "f/other/script".',
    otherJob: noJob,
    otherRun: noJob,
    otherRoute: "That is not a job's id.",
    otherMethod: "There is no method constructor.",
  });
  const [cookie] = await page.context().cookies();
  expect(await page.frames()[1]?.content()).not.toContain(cookie?.value);

  await frame.getByRole("button", { name: "Leave" }).click();
  await expect(page.getByRole("alert")).toContainText("The app was stopped");
  expect(answered).toEqual([]);

  await page.goto(`${server.url}/app-frame`);
  expect(await page.evaluate(() => origin)).toBe("null");
  await expect(page.evaluate(() => document.cookie)).rejects.toThrow("sandboxed");
  await expect(page.evaluate(() => fetch("api/session"))).rejects.toThrow("Failed to fetch");
});
