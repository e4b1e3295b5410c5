import { useReactFlow, useViewportStore } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import { nodeSize, type Positions } from "./layout";
import type { Step } from "./steps";

export const fitting = { maxZoom: 1, padding: { top: "16px", x: "16px", bottom: "44px" } } as const;

/** Below this the steps cannot be read. */
const legibleZoom = 0.5;
const stepsInCloseUp = 4;

/** Keeps the steps in view, until the user pans, zooms or drags. New steps bring it back. */
export function useAutoFit(steps: Step[], positions: Positions) {
  const { fitView } = useReactFlow();
  const width = useViewportStore((viewport) => viewport.width);
  const height = useViewportStore((viewport) => viewport.height);
  const following = useRef(true);
  const count = useRef(0);

  const follow = useEffectEvent((room: { width: number; height: number }, places: Positions) => {
    if (following.current || steps.length > count.current) {
      const whole = extent(places);
      const fitsWhole = Math.min(room.width / whole.width, room.height / whole.height) >= legibleZoom;
      fitView(fitsWhole ? fitting : { ...fitting, minZoom: legibleZoom, nodes: closeUp(steps) });
    }
    count.current = steps.length;
  });
  useEffect(() => follow({ width, height }, positions), [width, height, positions]);

  return {
    resumeFitting() {
      following.current = true;
    },
    stopFitting() {
      following.current = false;
    },
  };
}

function extent(positions: Positions) {
  const points = Object.values(positions);
  const spread = (values: number[]) => Math.max(...values) - Math.min(...values);
  return {
    width: spread(points.map(({ x }) => x)) + nodeSize.width,
    height: spread(points.map(({ y }) => y)) + nodeSize.height,
  };
}

/** What to show of a pipeline that is too large to read whole: what is changing, or else its end. */
function closeUp(steps: Step[]) {
  const changing = steps.filter(({ change }) => change);
  return (changing.length > 0 ? changing : steps.slice(-stepsInCloseUp)).map(({ node }) => ({ id: node.id }));
}
