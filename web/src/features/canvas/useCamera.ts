import { getViewportForBounds, useReactFlow, useViewportStore, type Viewport } from "@xyflow/react";
import { useEffect, useEffectEvent, useRef } from "react";
import { useAction } from "@/core/actions/registry";
import { boundsOf, type Point, type Positions, placesOf } from "./geometry";

export const leastZoom = 0.02;
/** Below this the steps cannot be read. */
const legibleZoom = 0.55;
/** While a step is being worked on, the view pans rather than shrink past this. */
const workingZoom = 0.8;
/** The corner that the minimap takes. */
const minimap = { width: 140, height: 130 };
/** The bottom has room for the last step's plus, and the controls. */
const margin = { top: 20, side: 20, bottom: 60 };
const padding = { top: `${margin.top}px`, x: `${margin.side}px`, bottom: `${margin.bottom}px` } as const;

interface Scene {
  positions: Positions;
  size: string;
  /** The step that matters most. */
  subject?: string;
}

/**
 * Keeps what matters in view, and otherwise keeps still. Until the user pans or zooms, that is the
 * whole pipeline; after that, or if it is too large to read whole, the subject and new steps.
 */
export function useCamera(positions: Positions, subject: string | undefined) {
  const flow = useReactFlow();
  const width = useViewportStore((viewport) => viewport.width);
  const height = useViewportStore((viewport) => viewport.height);
  const following = useRef(true);
  const seen = useRef<Scene>({ positions: {}, size: "" });

  /** Pipelines grow downwards, so one that leaves room sits near the top. */
  function viewOf(places: Point[]): Viewport {
    const bounds = boundsOf(places);
    const centred = getViewportForBounds(bounds, width, height, leastZoom, 1, padding);
    return { ...centred, y: Math.min(centred.y, 2 * margin.top - bounds.y * centred.zoom) };
  }

  /** The view with the least panning that shows these places, or their top left. Is undefined if they are in view. */
  function panTo(
    places: Point[],
    { x, y, zoom } = flow.getViewport(),
    clearOfMinimap = false,
  ): Viewport | undefined {
    const bounds = boundsOf(places);
    const shift = (start: number, length: number, least: number, most: number) =>
      Math.max(Math.min(most - start - length * zoom, 0), least - start);
    const dx = shift(bounds.x * zoom + x, bounds.width, margin.side, width - margin.side);
    const inCorner = clearOfMinimap && (bounds.x + bounds.width) * zoom + x + dx > width - minimap.width;
    const bottom = height - (inCorner ? minimap.height : margin.bottom);
    const dy = shift(bounds.y * zoom + y, bounds.height, margin.top, bottom);
    return Math.hypot(dx, dy) > 2 ? { x: x + dx, y: y + dy, zoom } : undefined;
  }

  /** What is too long to show whole may still fit from side to side. */
  function centredAcross(places: Point[]): Viewport | undefined {
    const view = flow.getViewport();
    const bounds = boundsOf(places);
    const room = width - bounds.width * view.zoom;
    return room > 0 ? { ...view, x: room / 2 - bounds.x * view.zoom } : undefined;
  }

  /** Shows a layout as if for the first time: whole if it can be read so, else its whole width, and else its subject or its start. */
  function open(shown: Positions) {
    const all = Object.values(shown);
    const start = shown[subject ?? ""] ?? all.toSorted((a, b) => a.y - b.y || a.x - b.x)[0];
    if (!start) return;
    following.current = true;
    const across = all.map(({ x }) => ({ x, y: start.y }));
    const legible = [all, across].find((places) => viewOf(places).zoom >= legibleZoom);
    flow.setViewport(viewOf(legible ?? [start]));
  }

  const follow = useEffectEvent((now: Scene) => {
    const before = seen.current;
    seen.current = now;
    const all = Object.values(now.positions);
    const added = Object.keys(now.positions).filter((id) => !before.positions[id]);
    if (added.length === all.length) return open(now.positions);

    const resized = now.size !== before.size;
    const smallest = now.subject ? Math.min(workingZoom, 0.95 * flow.getZoom()) : 0;
    if (following.current && viewOf(all).zoom >= Math.max(legibleZoom, smallest)) {
      const hasRoomToGrow = viewOf(all).zoom > 1.2 * flow.getZoom();
      // A form that opens narrows the canvas, which must not pull a step from under the pointer for nothing.
      if ((resized && !now.subject) || panTo(all) || hasRoomToGrow) flow.setViewport(viewOf(all));
      return;
    }
    const centred = following.current && resized ? centredAcross(all) : undefined;
    const id = now.subject;
    const stirred = id && (resized || id !== before.subject || now.positions[id] !== before.positions[id]);
    const wanted = placesOf(stirred ? [id] : added, now.positions);
    const view = (wanted.length > 0 && panTo(wanted, centred, true)) || centred;
    if (view) flow.setViewport(view);
  });
  const ready = flow.viewportInitialized && width > 0 && height > 0;
  useEffect(() => {
    if (ready) follow({ positions, size: `${width} ${height}`, subject });
  }, [ready, positions, width, height, subject]);

  function stopFollowing() {
    following.current = false;
  }
  function fit() {
    following.current = true;
    flow.setViewport(viewOf(Object.values(positions)));
  }
  const zoom = (change: () => void) => () => {
    stopFollowing();
    change();
  };
  const hasSteps = Object.keys(positions).length > 0;
  useAction("canvas.fit", fit, hasSteps);
  useAction("canvas.zoomIn", zoom(flow.zoomIn), hasSteps);
  useAction("canvas.zoomOut", zoom(flow.zoomOut), hasSteps);

  return { open, stopFollowing };
}
