import { getViewportForBounds, type Rect, useReactFlow, useViewportStore } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import { type Layout, nodeSize, type Point } from "./layout";
import type { Step } from "./steps";

export const leastZoom = 0.02;
/** Below this the steps cannot be read. */
const legibleZoom = 0.5;
const stepsInCloseUp = 4;
// The bottom leaves room for the controls.
const padding = { top: "16px", x: "16px", bottom: "44px" } as const;

/** Keeps the steps in view, until the user pans, zooms or drags. New steps bring it back. */
export function useAutoFit(steps: Step[], layout: Layout) {
  const { setViewport, viewportInitialized } = useReactFlow();
  const width = useViewportStore((viewport) => viewport.width);
  const height = useViewportStore((viewport) => viewport.height);
  const following = useRef(true);
  const count = useRef(0);

  const viewOf = (shown: Layout, minZoom: number) =>
    getViewportForBounds(boundsOf(shown), width, height, minZoom, 1, padding);

  const follow = useEffectEvent((latest: Layout) => {
    if (following.current || steps.length > count.current) {
      const whole = viewOf(latest, leastZoom);
      setViewport(whole.zoom >= legibleZoom ? whole : viewOf(closeUp(steps, latest), legibleZoom));
    }
    count.current = steps.length;
  });
  useEffect(() => {
    if (viewportInitialized && width > 0 && height > 0) follow(layout);
  }, [viewportInitialized, width, height, layout]);

  return {
    fit() {
      following.current = true;
      setViewport(viewOf(layout, leastZoom));
    },
    stopFitting() {
      following.current = false;
    },
  };
}

function boundsOf({ positions, lanes }: Layout): Rect {
  const farCorner = ({ x, y }: Point) => ({ x: x + nodeSize.width, y: y + nodeSize.height });
  const points = [...Object.values(positions).flatMap((point) => [point, farCorner(point)]), ...lanes.flat()];
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
}

/** What to show of a pipeline that is too large to read whole: what is changing, or else its end. */
function closeUp(steps: Step[], { positions }: Layout): Layout {
  const changing = steps.filter(({ change }) => change);
  const ids = new Set(
    (changing.length > 0 ? changing : steps.slice(-stepsInCloseUp)).map(({ node }) => node.id),
  );
  return {
    positions: Object.fromEntries(Object.entries(positions).filter(([id]) => ids.has(id))),
    lanes: [],
  };
}
