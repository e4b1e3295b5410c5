import type { ElementType, Key } from "react";
import { jsx, jsxs } from "react/jsx-runtime";
import type { Picked } from "./protocol";

interface Source {
  fileName: string;
  lineNumber: number;
}

/** Where each element was written, by its props, which React keeps as they are. */
const sources = new WeakMap<object, Source>();

/** What a preview's JSX is compiled to. */
export function jsxDEV(
  type: ElementType,
  props: object,
  key: Key | undefined,
  many: boolean,
  source: Source,
) {
  const element = (many ? jsxs : jsx)(type, props, key);
  sources.set(element.props as object, source);
  return element;
}

interface Fiber {
  memoizedProps: object;
  return: Fiber | null;
}

function sourceOf(element: Element | null): Source | undefined {
  if (!element) return undefined;
  const [, own] = Object.entries(element).find(([name]) => name.startsWith("__reactFiber$")) ?? [];
  for (let fiber: Fiber | null = own; fiber; fiber = fiber.return) {
    if (sources.has(fiber.memoizedProps)) return sources.get(fiber.memoizedProps);
  }
  return sourceOf(element.parentElement);
}

function describe(element: Element): Picked {
  const source = sourceOf(element);
  return {
    tag: element.localName + (element.id ? `#${element.id}` : ""),
    file: source?.fileName.replace(/^app:/, ""),
    line: source?.lineNumber,
    text: (element.textContent ?? "").trim().slice(0, 200),
  };
}

let picking = new AbortController();

export const stopPicking = () => picking.abort();

export function pick(): Promise<Picked | undefined> {
  stopPicking();
  picking = new AbortController();
  const options = { signal: picking.signal, capture: true };
  const { promise, resolve } = Promise.withResolvers<Picked | undefined>();
  const outline = Object.assign(document.createElement("div"), { className: "kit-outline" });
  document.documentElement.append(outline);

  function mark({ target }: Event) {
    if (!(target instanceof Element)) return;
    const { top, left, width, height } = target.getBoundingClientRect();
    outline.style.cssText = `top:${top}px;left:${left}px;width:${width}px;height:${height}px`;
  }
  // While picking, the app itself gets no click.
  function swallow(event: Event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  function choose(event: Event) {
    swallow(event);
    if (event.target instanceof Element) resolve(describe(event.target));
    stopPicking();
  }
  for (const type of ["pointerover", "focusin"]) addEventListener(type, mark, options);
  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup"])
    addEventListener(type, swallow, options);
  addEventListener("click", choose, options);
  addEventListener(
    "keydown",
    (event) => (event.key === "Enter" ? choose(event) : event.key === "Escape" && stopPicking()),
    options,
  );
  picking.signal.addEventListener("abort", () => {
    outline.remove();
    resolve(undefined);
  });
  return promise;
}
