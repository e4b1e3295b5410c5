import type { Drawing } from "@/api/schema";
import { plot } from "./plot";

/** Keeps a drawing filling an element, in the colours of the theme, until the returned function is called. */
export function keepDrawn(element: HTMLElement, drawing: Drawing, title: string): () => void {
  const draw = () =>
    element.replaceChildren(
      plot(drawing, title, { width: element.clientWidth, height: element.clientHeight }, element),
    );
  const resizing = new ResizeObserver(draw);
  const theming = new MutationObserver(draw);
  const system = matchMedia("(prefers-color-scheme: dark)");
  resizing.observe(element);
  theming.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  system.addEventListener("change", draw);
  return () => {
    resizing.disconnect();
    theming.disconnect();
    system.removeEventListener("change", draw);
  };
}
