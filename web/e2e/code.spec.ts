import { expect, test } from "./support/fixtures";

test("the code pane completes, explains and mends, and follows the selection", async ({ app, page }) => {
  const { keyboard } = page;
  const options = page.getByRole("listbox", { name: "Completions" }).getByRole("option");
  async function accept(typed: string, offered: RegExp) {
    await keyboard.type(typed);
    await expect(options.first()).toHaveText(offered);
    // CodeMirror ignores Enter just after its list has opened.
    await page.waitForTimeout(150);
    await keyboard.press("Enter");
  }
  await app.newPipeline();
  await app.upload({
    "sales.csv": "shop,<b>net</b>,day\n1,2.5,2024-01-31\n",
    "shops.csv": "key,town\n1,Lyon\n",
  });
  await app.write('shops = ff.read_csv("shops.csv")', "");

  await accept('sales = ff.read_csv("sal', /^sales.csv/);
  await keyboard.type('")\n');
  await app.expectCells("Preview", [["1", "2.5", "2024-01-31"]]);
  await accept("both = sales.joi", /^join$/);
  await accept("sho", /^shops2 columns/);
  await accept(', left_on="sh', /^shopInt64/);
  await keyboard.type('", right_on="');
  await expect(options).toHaveText(["keyInt64", "townString"]);
  await accept("k", /^key/);
  await keyboard.type('")\n');
  await accept('last = both.select(ff.col("<', /^<b>net<\/b>Float64/);
  await keyboard.type('").rou');
  await expect(page.locator(".cm-completionInfo")).toContainText("round(decimals");
  await app.expectAccessible();
  await accept("", /^round$/);
  await keyboard.type('), "twon")');
  await expect(app.code).toContainText('last = both.select(ff.col("<b>net</b>").round(), "twon")');

  await expect(page.locator(".cm-lintRange-error")).toHaveText('"twon"');
  await keyboard.press("ControlOrMeta+.");
  await expect(app.code).toContainText('.round(), "town")');
  await expect(app.problems).toBeHidden();

  const tooltip = page.locator(".cm-tooltip-hover");
  await keyboard.press("Home");
  await keyboard.press("Home"); // the line wraps
  await keyboard.press("F1");
  await expect(tooltip).toHaveText("last2 columns<b>net</b>Float64townString");
  await keyboard.press("Escape");
  await page.emulateMedia({ colorScheme: "dark" });
  await app.code.getByText("join", { exact: true }).hover();
  await expect(tooltip).toContainText("join(other, on=None");

  await app.code.getByText('"sales.csv"').click();
  await app.expectCells("Preview", [["1", "2.5", "2024-01-31"]]);
  await app.step("shops").click();
  await expect
    .poll(async () => (await page.locator(".cm-selected-step").allTextContents()).join(""))
    .toContain("shops.csv");
});
