import AxeBuilder from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";

export type Files = Record<string, string>;

/** The page, as a user finds things on it. */
export class App {
  readonly page: Page;
  readonly chat: Locator;
  readonly code: Locator;
  readonly problems: Locator;
  readonly steps: Locator;
  readonly rows: Locator;

  constructor(page: Page) {
    this.page = page;
    this.chat = page.getByRole("complementary", { name: "Copilot" });
    this.code = page.getByRole("textbox", { name: "Code", exact: true });
    this.problems = page.getByRole("list", { name: "Problems" });
    this.steps = page.getByRole("application", { name: "Canvas" }).getByRole("group");
    this.rows = page.getByRole("region", { name: "Rows", exact: true });
  }

  button(name: string): Locator {
    return this.page.getByRole("button", { name, exact: true });
  }

  step(name: string): Locator {
    return this.steps.and(this.page.getByLabel(new RegExp(`^${name},`)));
  }

  async showCode() {
    await this.page.getByRole("radio", { name: "Both" }).click();
  }

  async newPipeline() {
    await this.button("New item").click();
    await this.page.getByRole("menuitem", { name: "Pipeline" }).click();
    await expect(this.page.getByRole("heading", { level: 1 })).toHaveText(/^Untitled/);
    await expect(this.page.getByText("Start with your data")).toBeVisible();
  }

  async rename(name: string) {
    await this.page.getByRole("heading", { level: 1 }).getByRole("button").click();
    await this.page.getByRole("textbox", { name: "Name" }).fill(name);
    await this.page.keyboard.press("Enter");
  }

  /** Drops files on the code editor, which must not take them for text. */
  async drop(files: Files) {
    await this.showCode();
    const dataTransfer = await this.page.evaluateHandle((dropped) => {
      const transfer = new DataTransfer();
      for (const [name, content] of Object.entries(dropped)) transfer.items.add(new File([content], name));
      return transfer;
    }, files);
    await this.code.dispatchEvent("dragenter", { dataTransfer });
    await expect(this.page.getByText("Drop to add your files")).toBeVisible();
    await this.code.dispatchEvent("drop", { dataTransfer });
  }

  async upload(files: Files) {
    await this.drop(files);
    for (const name of Object.keys(files)) await expect(this.button(name)).toBeVisible();
  }

  /** Replaces the code with an import and these lines. */
  async write(...lines: string[]) {
    await this.showCode();
    await this.code.press("ControlOrMeta+A");
    await this.page.keyboard.insertText(["import flowfile as ff", ...lines].join("\n"));
  }

  async fillModelSettings(address: string, key: string) {
    await this.page.getByRole("tab", { name: "OpenAI-compatible server" }).click();
    await this.page.getByRole("textbox", { name: "Address" }).fill(address);
    await this.page.getByRole("combobox", { name: "Model" }).fill("scripted");
    await this.page.getByLabel("API key").fill(key);
  }

  /** Has Simple build propose a change. */
  async ask(request: string) {
    await this.chooseMode("Simple build");
    await this.say(request);
  }

  async chooseMode(mode: string) {
    if (await this.button(`Mode: ${mode}`).isVisible()) return;
    await this.chat.getByRole("button", { name: /^Mode:/ }).click();
    await this.page.getByRole("menuitemradio", { name: new RegExp(`^${mode}`) }).click();
  }

  /** Sends a message in the mode that is chosen. */
  async say(request: string) {
    await this.chat.getByRole("textbox").fill(request);
    await this.button("Send").click();
  }

  async expectSaved() {
    await expect(this.page.getByText("Saved", { exact: true })).toBeVisible();
  }

  /** The cells in view, by row. */
  cells(grid: "Preview" | "Result"): Promise<string[][]> {
    return this.rows
      .getByRole("grid", { name: grid })
      .getByRole("row")
      .evaluateAll((rows) =>
        rows
          .slice(1)
          .map((row) => [...row.querySelectorAll("[role=gridcell]")].map((cell) => cell.textContent)),
      );
  }

  async expectCells(grid: "Preview" | "Result", rows: string[][]) {
    await expect.poll(() => this.cells(grid)).toEqual(rows);
  }

  async expectAccessible() {
    const { violations } = await new AxeBuilder({ page: this.page }).setLegacyMode().analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(
      serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
    ).toEqual([]);
  }
}
