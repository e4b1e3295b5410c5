import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import type { Page } from "@playwright/test";
import { App } from "./support/app";
import { expect, test } from "./support/fixtures";

const password = "correct horse battery";

const field = (page: Page, name: string) => page.getByRole("textbox", { name, exact: true });
const rowWith = (page: Page, text: string) => page.getByRole("row").filter({ hasText: text });

async function openSection(page: Page, name: string) {
  await page.getByRole("link", { name: "Settings", exact: true }).click();
  await page.getByRole("link", { name, exact: true }).click();
  await expect(page.getByRole("region", { name, exact: true }).getByRole("heading").first()).toBeVisible();
}

async function choose(page: Page, label: RegExp, option: string) {
  await page.getByRole("button", { name: label }).click();
  await page.getByRole("option", { name: option, exact: true }).click();
}

async function invite(admin: App, role: string): Promise<string> {
  await openSection(admin.page, "Members");
  await admin.button("Invite").click();
  await choose(admin.page, /Role$/, role);
  await admin.button("Create link").click();
  const link = await field(admin.page, "Link").inputValue();
  await admin.expectAccessible();
  await admin.button("Done").click();
  return link;
}

test("a developer joins, outlasts an expired login, and loses rights at once", async ({
  app,
  page,
  browser,
  server,
}) => {
  const theirs = await browser.newContext();
  const dev = new App(await theirs.newPage());
  await dev.page.goto(await invite(app, "Developer"));
  await field(dev.page, "User name").fill("dev1");
  await field(dev.page, "New password").fill(password);
  await dev.expectAccessible();
  await dev.button("Create account").click();
  await expect(dev.button("Account: dev1")).toBeVisible();

  await test.step("an expired login keeps an edit, and a message that was not sent", async () => {
    await dev.newPipeline();
    await dev.chat.getByRole("textbox").fill("half a thought");
    await dev.page.route("**/api/{pipelines,items}/*", (route) => route.abort());
    await dev.write('kept = ff.from_dict({"n": [1]})');
    await theirs.clearCookies();
    await dev.page.unrouteAll();
    await field(dev.page, "Password").fill("not the password");
    await dev.page.keyboard.press("Enter");
    await expect(dev.page.getByRole("alert")).toContainText("password is wrong");
    await field(dev.page, "Password").fill(password);
    await dev.page.keyboard.press("Enter");
    await dev.expectSaved();
    await expect(dev.chat.getByRole("textbox")).toHaveValue("half a thought");
    await dev.page.reload();
    await expect(dev.step("kept")).toBeVisible();
  });

  await test.step("a folder is granted to a group", async () => {
    await openSection(page, "Groups");
    await app.button("New group").click();
    await field(page, "Name").fill("finance");
    await page.getByRole("dialog").getByText("dev1").click();
    await app.button("Save").click();
    await expect(rowWith(page, "finance")).toContainText("dev1");
    await openSection(page, "Folders");
    await app.button("Restrict a folder").click();
    await field(page, "Folder").fill("f/finance");
    await page.getByLabel("Access of the group finance").getByRole("radio", { name: "Write" }).click();
    await app.expectAccessible();
    await app.button("Save").click();
    await expect(rowWith(page, "f/finance").getByRole("cell").nth(1)).toHaveText("finance");
  });

  await test.step("a token is shown once", async () => {
    await openSection(dev.page, "API tokens");
    await dev.button("New token").click();
    await field(dev.page, "Name").fill("nightly");
    await dev.button("Create token").click();
    await expect(field(dev.page, "Token")).toHaveValue(/^hr_/);
    await dev.button("Done").click();
    await expect(rowWith(dev.page, "nightly")).not.toContainText("hr_");
  });

  await test.step("a new role, and then being disabled, reach the open page", async () => {
    await openSection(page, "Members");
    await choose(page, /Role of dev1/, "Admin");
    await expect(dev.page.getByRole("link", { name: "Audit log" })).toBeVisible();
    await choose(page, /Role of dev1/, "Operator");
    await expect(dev.button("Upload files")).toBeHidden();
    const files = { "pipeline.py": 'import flowfile as ff\nrows = ff.from_dict({"n": [7]})\n' };
    const data = { items: [{ kind: "pipeline", path: "Report", files }] };
    await page.request.post(`${server.url}/api/deployed`, { data });
    await dev.page.getByRole("link", { name: "Report" }).click();
    await dev.button("Run").click();
    await dev.expectCells("Result", [["7"]]);
    await dev.page.goto(dev.page.url().replace(/#.*/, "#/chats"));
    await expect(dev.page.getByRole("complementary", { name: "Workspace chat" })).toBeVisible();
    await expect(dev.button("Open as a full page")).toBeHidden();
    await dev.expectAccessible();
    await openSection(page, "Users");
    await app.button("Actions for dev1").click();
    await page.getByRole("menuitem", { name: "Disable…" }).click();
    await app.button("Disable").click();
    await expect(dev.page.getByText("You are signed out")).toBeVisible();
  });

  await openSection(page, "Audit log");
  await field(page, "User").fill("dev1");
  await expect(rowWith(page, "set grants")).toBeHidden();
  await expect(rowWith(page, "add token")).toContainText("nightly");
  await app.expectAccessible();
  await theirs.close();
});

test("two tabs are in different workspaces, one with a mount", async ({ app, page, context }) => {
  const dir = await mkdtemp(path.join(tmpdir(), "headrace-mount-"));
  await writeFile(path.join(dir, "orders.csv"), "id\n7\n");
  await openSection(page, "Workspaces");
  await app.button("New workspace").click();
  await field(page, "Name").fill("Sales team");
  await app.button("Create workspace").click();
  await openSection(page, "Mounts");
  await app.button("Mount a folder").click();
  await field(page, "Folder on the server").fill(dir);
  await choose(page, /Workspace$/, "Sales team");
  await field(page, "Name among its files").fill("exports");
  await app.button("Save").click();
  await expect(rowWith(page, "exports/")).toContainText("Read-only");

  const sales = new App(await context.newPage());
  await sales.page.goto(page.url());
  await sales.button("Workspace: Default").click();
  await sales.page.getByRole("menuitemradio", { name: "Sales team" }).click();
  await expect(sales.button("Workspace: Sales team")).toBeVisible();
  await expect(sales.button("exports/orders.csv")).toBeVisible();
  await sales.page.goto(`${sales.page.url().split("#")[0]}#/files/exports%2Forders.csv`);
  await expect(sales.button("Replace…")).toBeDisabled();
  const download = sales.page.waitForEvent("download");
  await sales.page.getByRole("link", { name: "Download" }).click();
  expect(await (await download).failure()).toBeNull();

  await page.reload();
  await expect(app.button("Workspace: Default")).toBeVisible();
  await expect(app.button("sample_bike_trips.csv")).toBeVisible();
  await app.button("Account: admin").click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await expect(page.getByText("Sign in to Headrace")).toBeVisible();
  await expect(sales.page.getByText("You are signed out")).toBeVisible();
  await rm(dir, { recursive: true });
});
