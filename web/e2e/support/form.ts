import { expect, type Locator } from "@playwright/test";
import type { App } from "./app";
import { Canvas } from "./canvas";

/** The selected step's settings, as a user fills them in. */
export class Form {
  readonly root: Locator;
  #app: App;

  constructor(app: App) {
    this.#app = app;
    this.root = app.page.getByRole("region", { name: /^Settings/ });
  }

  /** Adds a step from the palette, after the selected one. */
  async add(title: string) {
    await this.#app.button("Add step").click();
    await new Canvas(this.#app).pick(title);
    await expect(this.root.getByRole("heading")).toHaveText(title);
    await expect(this.root.locator(":focus")).toBeVisible();
  }

  group(name: string): Locator {
    return this.root.getByRole("group", { name, exact: true });
  }

  press(name: string, within = this.root) {
    return within.getByRole("button", { name, exact: true }).click();
  }

  /** Searches a list of columns, files or steps. */
  async choose(label: string, name: string, within = this.root) {
    await within.getByRole("button", { name: new RegExp(`^${label}:`) }).click();
    await this.#search(name);
    await expect(this.#app.page.getByRole("dialog")).toBeHidden();
  }

  async tick(opener: string | RegExp, names: string[]) {
    await this.root.getByRole("button", { name: opener }).click();
    for (const name of names) await this.#search(name);
    await this.#app.button("Done").click();
  }

  async #search(name: string) {
    const dialog = this.#app.page.getByRole("dialog");
    await dialog.getByRole("textbox").fill(name);
    await dialog.getByRole("option", { name, exact: true }).first().click();
  }

  async select(label: string, option: string, within = this.root) {
    await within.getByRole("button", { name: new RegExp(` ${label}$`) }).click();
    await this.#app.page.getByRole("option", { name: option, exact: true }).click();
  }

  async type(label: string, text: string, within = this.root) {
    const box = within.getByRole("textbox", { name: label, exact: true });
    await box.fill(text);
    await box.blur();
  }

  async rename(name: string) {
    await this.type("Step name", name);
    await expect(this.#app.step(name)).toBeAttached();
  }

  async read(title: string, file: string) {
    await this.add(title);
    await this.choose("File", file);
  }

  async join(right: string, kind: string, key: string) {
    await this.add("Join");
    await this.choose("Right", right);
    await this.select("Kind of join", kind);
    await this.press(`${key} = ${key}`);
  }

  /** Fills in the nth summary, from a column, a formula or neither. */
  async summarise(n: number, name: string, how: string, of: { column?: string; formula?: string } = {}) {
    if (n > 1) await this.press("Add summary");
    const row = this.group(`Summary ${n}`);
    if (of.column) await this.choose("Column", of.column, row);
    if (of.formula) {
      await this.press(`More for summary ${n}`);
      await this.#app.page.getByRole("menuitem", { name: "Use a formula" }).click();
      await this.type("Column", of.formula, row);
    }
    await this.select("Function", how, row);
    await this.type("Name", name, row);
  }

  /** Adds the nth formula or expression. */
  async compute(kind: "Formula" | "Expression", n: number, name: string, code: string) {
    if (!(await this.group(`${kind} ${n}`).isVisible())) await this.press(`Add ${kind.toLowerCase()}`);
    await this.type("Name", name, this.group(`${kind} ${n}`));
    await this.type(kind, code, this.group(`${kind} ${n}`));
  }
}
