import { expect, test } from "./support/fixtures";
import { code, edit } from "./support/model";

test("each failure of the model gives one message and changes nothing", async ({ app, page, model }) => {
  await app.showCode();
  const before = await app.code.textContent();
  const exchanges = app.chat.getByRole("article");

  async function expectMessage(request: string, message: RegExp) {
    await app.ask(request);
    const exchange = exchanges.filter({ hasText: request });
    await expect(exchange.getByRole("alert").or(exchange.getByRole("status"))).toHaveText([message]);
    await expect(app.chat.getByRole("button", { name: "Accept", exact: true })).toBeHidden();
    return exchange;
  }

  model.says({ text: "" });
  await expectMessage("first request", /empty/);

  model.says({ text: "```python\ntop = busiest.he", finish: "length" });
  await expectMessage("second request", /cut off/);

  model.says({ text: "cannot: no file has a price column" });
  await expectMessage("third request", /No such column or file: no file has a price column/);

  model.says(code("top = busiest.head(3)", 'cheap = top.sort("price")'));
  const refused = await expectMessage("fourth request", /no column "price"/);
  await expect(refused).toContainText("at line 2");
  await expect(refused).toContainText("top = busiest.head(3)");
  await expect(refused.locator("mark")).toHaveText('cheap = top.sort("price")');
  await expect(refused).toContainText("2 rounds");
  await app.expectAccessible();

  await page.getByRole("button", { name: "scripted: model settings" }).click();
  await page.getByRole("tab", { name: "OpenAI-compatible server" }).click();
  await page.getByLabel("API key").fill("wrong");
  await app.button("Save").click();
  await expect(page.getByRole("tabpanel", { name: "Your models" })).toBeVisible();
  await app.button("Close").click();
  await expectMessage("fifth request", /refused the API key/);

  model.stop();
  await expectMessage("sixth request", /Cannot reach the model/);

  expect(await app.code.textContent()).toBe(before);
  await expect(app.button("Undo")).toBeDisabled();
});

test("a reply streams, stops, and can be tried again", async ({ app, model }) => {
  model.says({ text: "top = busiest", finish: "never" }, code("top = busiest.head(3)"));
  await app.ask("top three");
  await expect(app.chat).toContainText("top = busiest");
  await app.button("Stop").click();
  await expect(app.chat).toContainText("Stopped");
  await expect.poll(() => model.hangUps).toBe(1);
  await app.button("Try again").click();
  await expect(app.step("top")).toContainText("Added");
});

test("a failed run marks its step, and fixing it sends no cell", async ({ app, model }) => {
  await app.upload({ "codes.csv": "id,code\n1,7\n2,hidden-value\n" });
  await app.write(
    'codes = ff.read_csv("codes.csv")',
    'numbers = codes.select(ff.col("code").cast(ff.Int64))',
  );
  await app.button("Run").click();
  await expect(app.step("numbers")).toContainText("Failed");
  await expect(app.rows.getByRole("alert")).toContainText("hidden-value");

  model.says({ text: "`numbers` meets a code that is no number." });
  await app.step("numbers").getByRole("button", { name: "Fix with AI" }).click();
  await expect(app.chat).toContainText("meets a code that is no number");
  await app.button("The model has not seen the error’s text").click();
  await expect(app.chat).toContainText("hidden-value");
  await app.expectAccessible();

  model.says(edit('numbers = codes.select(ff.col("code").cast(ff.Int64, strict=False))'), { text: "Done." });
  await app.button("Let the agent fix it").click();
  await expect(app.button("Revert")).toBeVisible();
  expect(model.requests[1]).toContain("meets a code that is no number");
  await app.expectCells("Preview", [["7"], ["null"]]);
  expect(model.requests.join()).not.toContain("hidden-value");
});

test("a long run shows progress and can be cancelled", async ({ app }) => {
  await app.upload({ "many.csv": `n\n${Array.from({ length: 300_000 }, (_, n) => n).join("\n")}\n` });
  await app.write(
    'many = ff.read_csv("many.csv")',
    'pairs = many.join(many, how="cross").select((ff.col("n") * ff.col("n_right") % 7).max())',
  );
  await app.button("Run").click();
  await expect(app.rows.getByRole("progressbar")).toBeVisible();
  await app.button("Cancel").click();
  await expect(app.rows).toContainText("The run was cancelled");
});
