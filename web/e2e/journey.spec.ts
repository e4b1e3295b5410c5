import { readFile } from "node:fs/promises";
import { expect, test } from "./support/fixtures";
import { files, reply, sentence, totals, totalsShown } from "./support/journey";
import { code } from "./support/model";

test.use({ behindProxy: true });

test("a sentence becomes a reviewed, running pipeline", async ({ app, page, model }) => {
  const checksSentToServer: string[] = [];
  page.on(
    "request",
    (request) => request.url().includes("/api/lang/") && checksSentToServer.push(request.url()),
  );

  await test.step("drop the files", async () => {
    await app.newPipeline();
    await app.upload(files);
    await expect(page.getByRole("list", { name: "Columns of orders.csv" })).toContainText(
      "unit_price Float64",
    );
    await expect(page.getByRole("list", { name: "Columns of customers.csv" })).toContainText("city String");
    await expect(app.code).toHaveText("import flowfile as ff");
  });

  await test.step("ask, and see the change with its rows", async () => {
    model.says(reply);
    await app.ask(sentence);
    await expect(app.steps.filter({ hasText: "Added" })).toHaveCount(6);
    await app.expectCells("Preview", totalsShown);
    await expect(app.chat).toContainText(/6 steps/);
    await expect(app.chat).toContainText("Totals are rounded to cents");
    await expect(app.chat).toContainText(/1 round · [\d,]+ tokens in/);
    await expect(app.chat).not.toContainText("ff.read_csv");
    await app.button("Generated code").click();
    await expect(app.chat).toContainText('ff.read_csv("orders.csv")');
    await app.expectAccessible();
  });

  await test.step("what was sent holds columns and no cells", async () => {
    await app.button("What was sent").click();
    await app.button("Exactly as sent").click();
    const sent = await page.getByRole("region", { name: "Request 1 as sent" }).textContent();
    expect(model.requests).toEqual([sent]);
    expect(sent).toContain("unit_price");
    expect(sent).not.toMatch(/Berlin|Lindqvist/);
    await page.keyboard.press("Escape");
  });

  await test.step("the change waits through a reload, and has changed nothing", async () => {
    await page.reload();
    await expect(app.steps.filter({ hasText: "Added" })).toHaveCount(6);
    await app.step("paid").click();
    await expect(app.rows).toContainText("41 rows");
    await page.getByRole("radio", { name: "Current" }).click();
    await expect(app.code).toHaveText("import flowfile as ff");
  });

  await test.step("adding it is one undo step", async () => {
    await app.chat.getByRole("button", { name: "Accept", exact: true }).click();
    await expect(app.chat).toContainText("Added to canvas");
    await expect(app.steps.filter({ hasNotText: "Added" })).toHaveCount(6);
    await app.button("Undo").click();
    await expect(app.code).toHaveText("import flowfile as ff");
    await expect(app.button("Undo")).toBeDisabled();
    await page.keyboard.press("ControlOrMeta+Shift+Z");
    await expect(app.steps).toHaveCount(6);
  });

  await test.step("run and download", async () => {
    await app.button("Run").click();
    await app.expectCells("Result", totalsShown);
    await app.button("Download").click();
    const saving = page.waitForEvent("download");
    await page.getByRole("menuitem", { name: "CSV" }).click();
    const download = await saving;
    expect(download.suggestedFilename()).toBe("Untitled.csv");
    const lines = (await readFile(await download.path(), "utf8")).trim().split(/\r?\n/);
    expect(lines).toEqual(["city,total", ...totals.map((row) => row.join())]);
  });

  await test.step("a reload keeps the code, places, chat, history and result", async () => {
    const place = () => app.step("largest").evaluate((node) => node.style.transform);
    const tidyPlace = await place();
    await app.step("largest").hover();
    await page.mouse.down();
    await page.mouse.move(330, 420, { steps: 4 });
    const saving = page.waitForResponse((response) => response.request().method() === "PUT");
    await page.mouse.up();
    await saving;
    const movedPlace = await place();
    expect(movedPlace).not.toBe(tidyPlace);

    await page.reload();
    await expect.poll(place).toBe(movedPlace);
    await expect(app.code).toContainText("largest = by_city.sort");
    await expect(app.chat).toContainText(sentence);
    await app.expectCells("Result", totalsShown);
    await expect(app.rows).toContainText("Succeeded");
    await app.button("Undo").click();
    await expect.poll(place).toBe(tidyPlace);
  });

  await test.step("a later change marks what it changes and removes, and can be rejected", async () => {
    model.says(code("del paid", 'largest = by_city.sort("total")'));
    await app.ask("all orders, smallest first");
    await expect(app.step("paid")).toContainText("Removed");
    await expect(app.step("largest")).toContainText("Changed");
    await app.chat.getByRole("button", { name: "Reject" }).click();
    await page.getByRole("textbox", { name: "What was wrong with it?" }).press("Enter");
    await expect(app.step("paid")).not.toContainText("Removed");
    await expect(app.code).toContainText("descending=True");
  });

  expect(page.workers()).toHaveLength(1);
  expect(checksSentToServer).toEqual([]);
});
