import { useEffect, useRef } from "react";
import type { Drawing } from "@/api/schema";
import styles from "./Charts.module.css";
import { keepDrawn } from "./keepDrawn";

/** Draws any drawing to fill its place, in the colours of the theme. */
export function ChartView({ drawing, title }: { drawing: Drawing; title: string }) {
  const place = useRef<HTMLDivElement>(null);
  useEffect(() => (place.current ? keepDrawn(place.current, drawing, title) : undefined), [drawing, title]);
  return <div ref={place} className={styles.view} />;
}
