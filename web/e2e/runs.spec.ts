import type { Locator, Page } from "@playwright/test";
import { Api } from "./support/api";
import { App } from "./support/app";
import { expect, test } from "./support/fixtures";

test.use({ timezoneId: "Asia/Tokyo" });

const big = "9007199254740993";
const field = (scope: Page | Locator, name: string) => scope.getByRole("textbox", { name, exact: true });
const fact = (page: Page, name: string) => page.locator(`dt:text-is("${name}") + dd`);
const result = (page: Page) => page.getByRole("region", { name: "Result", exact: true });
const runRows = (page: Page) => page.getByRole("table", { name: "Runs" }).locator("tbody tr");
const pageLink = (page: Page, name: RegExp) =>
  page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name });

async function choose(page: Page, label: string, option: string) {
  await page.getByRole("button", { name: new RegExp(`${label}$`) }).click();
  await page.getByRole("option", { name: option, exact: true }).click();
}

const lookup = `export async function main(id: bigint, wait = false) {
  console.log("looking up", String(id));
  if (wait) await new Promise((resolve) => setTimeout(resolve, 600_000));
  return { id };
}`;

const shipping = (refused: number) => `value:
  modules:
    - id: ask
      summary: Ship the orders?
      value: {type: identity}
      suspend:
        required_events: 1
        resume_form: {schema: {type: object, required: [carrier], properties: {carrier: {type: string}}}}
    - id: each
      value:
        type: forloopflow
        skip_failures: false
        iterator: {type: javascript, expr: "[10, 20, 30]"}
        modules:
          - id: ship
            value:
              type: rawscript
              language: bun
              content: |
                export function main(order: number) {
                  console.log("shipping", order);
                  if (order === ${refused}) throw new Error("no address");
                  return { order };
                }
              input_transforms: {order: {type: javascript, expr: flow_input.iter.value}}
`;

test("runs are followed, approved, retried, scheduled and called", async ({ app, page, server, browser }) => {
  test.slow();
  const api = await Api.beside(page, server);
  const deploy = (kind: string, path: string, files: object) =>
    api.send("POST", "deployed", { items: [{ kind, path, files }] });
  const start = (kind: string, path: string, inputs = {}) => api.send("POST", "runs", { kind, path, inputs });
  await deploy("script", "f/shop/lookup", { "script.ts": lookup });
  await deploy("workflow", "f/shop/shipping", { "flow.yaml": shipping(20) });
  await api.deploy("f/shop/totals", 'import flowfile as ff\ntotals = ff.from_dict({"n": [41, 42]})\n');

  await test.step("a run appears in the list, shows its log, and is cancelled and run again", async () => {
    await pageLink(page, /Runs/).click();
    await expect(page.getByText("No runs yet")).toBeVisible();
    await start("script", "f/shop/lookup", { id: 1, wait: true });
    await runRows(page).getByRole("link").click();
    await expect(page.getByRole("log")).toContainText("looking up 1");
    await app.button("Cancel the run").click();
    await expect(fact(page, "status")).toHaveText("Cancelled");
    await app.button("Run again").click();
    await field(page, "id").fill(big);
    await page.getByRole("dialog").getByText("wait").click();
    await app.button("Run").click();
    await expect(result(page)).toContainText(big);
    await app.expectAccessible();
    await page.getByRole("radio", { name: "Inputs" }).click();
    await expect(page.getByRole("region", { name: "Inputs" })).toContainText(big);
  });

  await test.step("an approval is given in the inbox, and the failed step is retried", async () => {
    await start("workflow", "f/shop/shipping");
    await pageLink(page, /Inbox 1/).click();
    await field(page.getByRole("article"), "carrier").fill("post");
    await app.expectAccessible();
    await app.button("Approve").click();
    await expect(page.getByText("Nothing is waiting")).toBeVisible();
    await expect(pageLink(page, /Inbox/)).toHaveText("Inbox");

    await pageLink(page, /Runs/).click();
    await choose(page, "Status", "Failed");
    await page.reload();
    await expect(runRows(page)).toHaveText([/shipping.*at ship/]);
    await app.expectAccessible();
    await runRows(page).getByRole("link").click();
    const timeline = page.getByRole("region", { name: "Timeline" });
    await timeline.getByRole("button", { name: "ship", exact: true }).click();
    await expect(page.getByRole("region", { name: "Error" })).toContainText("no address");
    await app.button("Inside each/0").click();
    await expect(timeline.getByRole("button", { name: "ship", exact: true })).toHaveCount(2);
    await timeline.getByRole("button", { name: "ship", exact: true }).first().click();
    await expect(page.getByRole("log")).toContainText("shipping 10");
    await app.expectAccessible();

    await deploy("workflow", "f/shop/shipping", { "flow.yaml": shipping(0) });
    await app.button("Retry from the failed step").click();
    await page.getByRole("menuitem", { name: "With the current version (v2)" }).click();
    await expect(fact(page, "status")).toHaveText("Succeeded");
    await expect(timeline).toContainText("kept from the earlier run");
    await fact(page, "version").getByRole("button", { name: "v2" }).click();
    await expect(page.getByRole("dialog")).toContainText("order === 0");
    await page.keyboard.press("Escape");
  });

  await test.step("a pipeline's run has its rows and report, and its editor leads back", async () => {
    await page.goto(`${server.url}/#/runs/${(await start("pipeline", "f/shop/totals")).id}`);
    await expect(page.getByRole("gridcell")).toHaveText(["41", "42"]);
    await page.getByRole("radio", { name: "Report" }).click();
    await expect(page.getByRole("table", { name: "Steps" })).toContainText("totals");
    await fact(page, "Pipeline").getByRole("link").click();
    await app.button("Runs and triggers").click();
    await page.getByRole("menuitem", { name: "Runs" }).click();
    await expect(runRows(page)).toHaveText([/totals/]);
    await app.button("Clear the filters").click();
    await page.getByRole("searchbox", { name: "Search" }).pressSequentially("shop/look");
    await expect(runRows(page)).toHaveText([/lookup/, /lookup/]);
  });

  await test.step("a schedule shows its times before it is saved, and says why it skips a slot", async () => {
    await runRows(page).getByRole("link").first().click();
    await fact(page, "Script").getByRole("link").click();
    await app.button("Runs and triggers").click();
    await page.getByRole("menuitem", { name: "Schedule" }).click();
    const times = page.getByRole("list", { name: "Next times" }).getByRole("listitem");
    await field(page, "id").fill(big);
    await field(page, "Cron expression").fill("0 25 * * *");
    await expect(page.getByRole("dialog")).toContainText(/25.*hour|hour.*25/);
    await choose(page, "Repeat", "Mondays at 09:00");
    await expect(times).toHaveText(Array(5).fill(/^Mon.*09:00:00 UTC\+09:00$/));
    await app.button("Overlaps, outages and retries").click();
    await field(page, "Retries").fill("2");
    await page.getByRole("dialog").getByRole("button", { name: "Notices" }).click();
    await app.expectAccessible();
    await app.button("Save and deploy").click();
    await expect(fact(page, "state")).toHaveText("Active");

    await app.button("Edit").click();
    await expect(field(page, "id")).toHaveValue(big);
    await page.getByRole("dialog").getByText("wait").click();
    await field(page, "Cron expression").fill("* * * * * *");
    await app.button("Save and deploy").click();
    await expect(runRows(page).filter({ hasText: "Skipped" }).first()).toContainText(
      /#[1-9]\d*, had not ended/,
    );
    await expect(app.button("v2")).toBeVisible();
    await app.button("Pause").click();
    await expect(page.getByText("admin paused it.")).toBeVisible();
    await app.button("Reset state").click();
    await app.button("Reset").click();
    await expect(page.getByText("The next run starts with no state.")).toBeVisible();
    await app.expectAccessible();
    await pageLink(page, /Schedules/).click();
    await expect(page.getByRole("table", { name: "Schedules" })).toContainText("Paused");
    await app.expectAccessible();
  });

  await test.step("a webhook's token calls it, and a notice that fails is shown", async () => {
    await page.getByRole("radio", { name: "Webhooks" }).click();
    await app.button("New webhook").click();
    await page.getByRole("combobox", { name: "Item to run" }).fill("look");
    await page.getByRole("option", { name: "f/shop/lookup" }).click();
    await choose(page, "Answer with", "The result, when the run ends");
    await app.button("Save and deploy").click();
    await app.button("New token").click();
    await app.button("Create token").click();
    const token = await field(page, "Token").inputValue();
    await app.button("Done").click();
    const address = await page.getByRole("region", { name: "Address" }).innerText();
    const headers = { authorization: `Bearer ${token}`, "content-type": "application/json" };
    const answer = await fetch(address, { method: "POST", headers, body: `{"id": ${big}}` });
    expect(await answer.text()).toContain(big);
    await expect(runRows(page)).toHaveText([/Succeeded/]);
    await app.expectAccessible();

    await page.goto(`${server.url}/#/settings/notices`);
    await field(page, "Post notices to").fill(`${server.url}/api/nowhere`);
    await app.button("Save").click();
    await expect(page.getByText("The recipients are saved.")).toBeVisible();
    await deploy("script", "f/shop/broken", {
      "script.ts": "export function main() { throw new Error('no'); }",
    });
    await start("script", "f/shop/broken");
    await expect.poll(async () => (await api.send("GET", "notices")).undelivered).toBeDefined();
    await page.reload();
    await expect(page.getByRole("alert")).toContainText("A notice was not delivered");
  });

  await test.step("an operator sees all of it, and only the controls that they can use", async () => {
    const { link } = await api.send("POST", "invitations", { role: "operator" });
    const operator = new App(await (await browser.newContext()).newPage());
    const theirs = operator.page;
    await theirs.goto(`${server.url}/${link}`);
    await field(theirs, "User name").fill("operator1");
    await field(theirs, "New password").fill("correct horse battery");
    await operator.button("Create account").click();
    await pageLink(theirs, /Schedules/).click();
    const barred = theirs
      .getByRole("main")
      .getByRole("button", { name: /^(New|Notices|Edit|Pause|Resume|Reset|Cancel)/ });
    await expect(theirs.getByRole("table", { name: "Schedules" })).toBeVisible();
    await expect(barred).toHaveCount(0);
    await theirs.getByRole("main").getByRole("link", { name: "f/shop/lookup" }).click();
    await expect(operator.button("Run now")).toBeVisible();
    await expect(barred).toHaveCount(0);
    await operator.button("Run now").click();
    await expect(fact(theirs, "user")).toHaveText("operator1");
    await operator.button("Cancel the run").click();
    await expect(fact(theirs, "status")).toHaveText("Cancelled");
    await theirs.goto(`${server.url}/#/runs/status=running/user=admin`);
    await runRows(theirs).getByRole("link").first().click();
    await expect(fact(theirs, "Script").getByRole("link")).toBeVisible();
    await expect(barred).toHaveCount(0);
    await theirs.context().close();
  });
});
