import { useEffect, useRef } from "react";
import type { Drawing } from "@/api/schema";
import styles from "./Charts.module.css";
import { plot } from "./plot";

/** Draws any drawing to fill its place, in the colours of the theme. */
export function ChartView({ drawing, title }: { drawing: Drawing; title: string }) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const element = place.current;
    if (!element) return;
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
  }, [drawing, title]);
  return <div ref={place} className={styles.view} />;
}
