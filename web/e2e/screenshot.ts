// Retakes the README's picture: npm run screenshot
import path from "node:path";
import { expect, test } from "./support/fixtures";
import { files, reply, sentence, totalsShown } from "./support/journey";
import { root } from "./support/programs";

test("a proposed change, with its rows", async ({ app, page, model }) => {
  await page.setViewportSize({ width: 1440, height: 960 });
  await app.newPipeline();
  await app.rename("Revenue by city");
  await app.upload(files);
  model.says(reply);
  await app.ask(sentence);
  await expect(app.steps).toHaveCount(6);
  await app.expectCells("Preview", totalsShown);
  await expect(app.chat).toContainText("1 round");
  await expect(page.getByText("Trying it on your data")).toBeHidden();
  await expect(page.getByText("120 rows", { exact: true })).toBeVisible();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: path.join(root, "docs", "screenshot.png") });
});
