import { MiniMap, type Node, useViewportStore } from "@xyflow/react";
import { memo, useMemo } from "react";
import type { Tone } from "@/ui/Status";
import styles from "./Canvas.module.css";
import { boundsOf, type Positions } from "./geometry";

function colourOf({ selected, data }: Node<{ tone?: Tone }>): string {
  const tone = selected ? "accent" : (data.tone ?? "neutral");
  return tone === "neutral" ? "var(--line)" : `var(--${tone})`;
}

/** The minimap. It stays out of the way while every step is in view, and where it would cover them. */
export const Overview = memo(({ positions }: { positions: Positions }) => {
  const bounds = useMemo(() => boundsOf(Object.values(positions)), [positions]);
  const allInView = useViewportStore(
    ({ transform: [x, y, zoom], width, height }) =>
      bounds.x * zoom + x >= 0 &&
      bounds.y * zoom + y >= 0 &&
      (bounds.x + bounds.width) * zoom + x <= width &&
      (bounds.y + bounds.height) * zoom + y <= height,
  );
  const isCramped = useViewportStore(({ width }) => width < 480);
  if (allInView || isCramped) return null;
  return (
    <MiniMap
      className={styles.minimap}
      ariaLabel="Minimap"
      width={120}
      height={96}
      nodeColor={colourOf}
      nodeStrokeColor={colourOf}
      nodeStrokeWidth={1.5}
      nodeClassName={styles.dot}
      maskStrokeWidth={1}
      nodeBorderRadius={16}
      pannable
      zoomable
    />
  );
});
