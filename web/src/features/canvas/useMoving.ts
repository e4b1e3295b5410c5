import { useMemo, useRef, useState } from "react";
import { type Occasion, useAction } from "@/core/actions/registry";
import { useEditor } from "../editor/context";
import { grid, type Positions } from "./geometry";
import { directionOf } from "./navigation";

const nudge = 2 * grid;

/** Shows steps where a drag or the keys have put them, until the edit has come back as a new layout. */
export function useMoving(placed: Positions, save: (moved: Positions) => Promise<boolean>) {
  const { editable, selection } = useEditor();
  const [held, setHeld] = useState<{ places: Positions; savedOver?: Positions }>();
  const unsaved = useRef<Positions>(undefined);
  const caughtUp = held?.savedOver && held.savedOver !== placed;
  if (caughtUp) setHeld(undefined);
  const places = held?.places;
  const positions = useMemo(() => (places ? { ...placed, ...places } : placed), [placed, places]);

  function hold(moved: Positions) {
    unsaved.current = { ...unsaved.current, ...moved };
    setHeld((earlier) => ({ places: { ...earlier?.places, ...moved } }));
  }

  const latest = useRef(placed);
  latest.current = placed;
  async function release() {
    const moved = unsaved.current;
    unsaved.current = undefined;
    if (!moved) return;
    const isSaved = await save(moved);
    const isLastMove = ({ places: now }: { places: Positions }) =>
      !unsaved.current && Object.keys(moved).every((id) => now[id] === moved[id]);
    setHeld((now) =>
      now && isLastMove(now) ? (isSaved ? { ...now, savedOver: latest.current } : undefined) : now,
    );
  }

  // A key that is held down is one move.
  function moveByKey({ key }: Occasion) {
    const way = directionOf(key);
    const moved = Object.entries({ ...positions, ...unsaved.current })
      .filter(([id]) => selection.includes(id))
      .map(([id, { x, y }]) => [id, { x: x + way.x * nudge, y: y + way.y * nudge }]);
    if (!unsaved.current) addEventListener("keyup", release, { once: true });
    hold(Object.fromEntries(moved));
  }
  useAction("step.move", moveByKey, editable && selection.length > 0);

  return { positions, hold, release };
}
