import { getViewportForBounds, useReactFlow, useViewportStore, type Viewport } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import { useAction } from "@/core/actions/registry";
import { boundsOf, type Point, type Positions, placesOf } from "./geometry";
import type { Step } from "./steps";

export const leastZoom = 0.02;
/** Below this the steps cannot be read. */
const legibleZoom = 0.55;
/** The bottom has room for the last step's plus, and the controls. */
const margin = { top: 20, side: 20, bottom: 60 };
const padding = { top: `${margin.top}px`, x: `${margin.side}px`, bottom: `${margin.bottom}px` } as const;

/**
 * Keeps what matters in view, and otherwise keeps still. Until the user pans or zooms, that is the
 * whole pipeline; after that, or if it is too large to read whole, new steps and the selected one.
 */
export function useCamera(steps: Step[], positions: Positions, current: string | undefined) {
  const flow = useReactFlow();
  const width = useViewportStore((viewport) => viewport.width);
  const height = useViewportStore((viewport) => viewport.height);
  const following = useRef(true);
  const seen = useRef<{ positions: Positions; size: string; current?: string }>({ positions: {}, size: "" });

  const viewOf = (places: Point[], minZoom: number) =>
    getViewportForBounds(boundsOf(places), width, height, minZoom, 1, padding);

  /** The view with the least panning that shows these places, or their top left. */
  function including(places: Point[], view = flow.getViewport()): Viewport {
    const { x, y, zoom } = view;
    const bounds = boundsOf(places);
    const shift = (start: number, length: number, least: number, most: number) =>
      Math.max(Math.min(most - start - length * zoom, 0), least - start);
    const dx = shift(bounds.x * zoom + x, bounds.width, margin.side - 1, width - margin.side + 1);
    const dy = shift(bounds.y * zoom + y, bounds.height, margin.top - 1, height - margin.bottom + 1);
    return dx === 0 && dy === 0 ? view : { x: x + dx, y: y + dy, zoom };
  }

  const follow = useEffectEvent((latest: Positions, size: string, focused: string | undefined) => {
    const before = seen.current;
    seen.current = { positions: latest, size, current: focused };
    const all = Object.values(latest);
    if (all.length === 0) return;
    const added = Object.keys(latest).filter((id) => !before.positions[id]);
    const [isNew, resized] = [added.length === all.length, size !== before.size];
    const view = flow.getViewport();

    const whole = viewOf(all, leastZoom);
    if ((following.current || isNew) && whole.zoom >= legibleZoom) {
      // A form that opens narrows the canvas, which must not pull a step from under the pointer for nothing.
      if (isNew || (resized && !focused) || including(all, view) !== view) flow.setViewport(whole);
      return;
    }
    const changing = steps
      .filter(({ id, change }) => change && (isNew || added.includes(id)))
      .map(({ id }) => id);
    if (isNew) {
      const first = [focused, ...changing, steps[0]?.id].find((id) => id && latest[id]) ?? "";
      const near = placesOf([first], latest);
      flow.setViewport({ ...viewOf(near, 1), y: margin.top - (near[0]?.y ?? 0) });
      return;
    }
    const refocused =
      focused && (resized || focused !== before.current || latest[focused] !== before.positions[focused]);
    const wanted = placesOf(refocused ? [focused] : added, latest);
    if (wanted.length > 0 && including(wanted, view) !== view) flow.setViewport(including(wanted, view));
  });
  const ready = flow.viewportInitialized && width > 0 && height > 0;
  useEffect(() => {
    if (ready) follow(positions, `${width} ${height}`, current);
  }, [ready, positions, width, height, current]);

  function stopFollowing() {
    following.current = false;
  }
  function fit() {
    following.current = true;
    flow.setViewport(viewOf(Object.values(positions), leastZoom));
  }
  const zoom = (change: () => void) => () => {
    stopFollowing();
    change();
  };
  useAction("canvas.fit", fit, steps.length > 0);
  useAction("canvas.zoomIn", zoom(flow.zoomIn), steps.length > 0);
  useAction("canvas.zoomOut", zoom(flow.zoomOut), steps.length > 0);

  return {
    stopFollowing,
    /** Treats the next layout as the first. */
    reset() {
      following.current = true;
      seen.current = { positions: {}, size: "" };
    },
  };
}
