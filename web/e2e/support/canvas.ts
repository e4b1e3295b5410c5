import { expect, type Locator } from "@playwright/test";
import type { App } from "./app";

interface Point {
  x: number;
  y: number;
}

/** The canvas, as a hand finds things on it. */
export class Canvas {
  readonly root: Locator;
  readonly palette: Locator;
  #app: App;

  constructor(app: App) {
    this.#app = app;
    this.root = app.page.getByRole("application", { name: "Canvas" });
    this.palette = app.page.getByRole("dialog", { name: "Add a step" });
  }

  link(from: string, to: string): Locator {
    return this.root.getByRole("figure", { name: new RegExp(`^${from} to ${to}(,|$)`) });
  }

  /** The plus under a step, from which a link can also be dragged. */
  output(name: string): Locator {
    return this.root.getByRole("button", { name: `Add a step after ${name}`, exact: true });
  }

  /** Types into the list that is open, and takes the best match. */
  async pick(query: string) {
    const dialog = this.#app.page.getByRole("dialog");
    await expect(dialog.getByRole("combobox")).toBeFocused();
    await expect(dialog.getByRole("option").first()).toBeVisible();
    await this.#app.page.keyboard.type(query);
    await this.#app.page.keyboard.press("Enter");
  }

  /** The selected step, or the latest of several. */
  async expectCurrent(name: string) {
    const id = await this.#app.step(name).getAttribute("id");
    await expect(this.root).toHaveAttribute("aria-activedescendant", id ?? "");
  }

  /** Where each step lies, by name, whatever the pan and zoom. */
  async places(): Promise<Record<string, string>> {
    return Object.fromEntries(
      await this.#app.steps.evaluateAll((steps) =>
        steps.map((step) => [step.ariaLabel?.split(",")[0], step.style.transform]),
      ),
    );
  }

  /** The point that lies these fractions of the way across and down an element. */
  async pointIn(element: Locator, across = 0.5, down = 0.5): Promise<Point> {
    const box = await element.boundingBox();
    if (!box) throw new Error(`${element} is not on show`);
    return { x: box.x + box.width * across, y: box.y + box.height * down };
  }

  async drag(from: Point, to: Point) {
    const { mouse } = this.#app.page;
    await mouse.move(from.x, from.y);
    await mouse.down();
    await mouse.move(to.x, to.y, { steps: 6 });
    await mouse.up();
  }
}
