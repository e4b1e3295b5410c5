import { overlaps, type Positions } from "./geometry";
import { placeByNeighbours, type Shape } from "./layout";

/**
 * The places that the canvas has chosen for steps that have none stored. They hold through later edits
 * and reloads, and are stored with the user's next edit: looking at a pipeline changes nothing.
 */
class Placement {
  /** The chosen places of the steps on show. */
  unpinned: Positions = {};
  #key: string;
  /** Also of steps that are gone or have since been moved, which an undo may bring back. */
  #chosen: Positions;

  constructor(pipeline: string) {
    this.#key = keyOf(pipeline);
    this.#chosen = JSON.parse(localStorage.getItem(this.#key) ?? "{}");
  }

  place(shape: Shape, stored: Positions): Positions {
    const known = { ...stored };
    const taken = Object.values(stored);
    const loose = shape.ids.filter((id) => !stored[id]);
    // The steps on show come first, so that one that returns gives way if its place has been taken.
    for (const id of loose.toSorted((a, b) => Number(b in this.unpinned) - Number(a in this.unpinned))) {
      const place = this.#chosen[id];
      if (!place || taken.some((other) => overlaps(place, other))) continue;
      known[id] = place;
      taken.push(place);
    }
    return placeByNeighbours(shape, known);
  }

  remember(unpinned: Positions) {
    this.unpinned = unpinned;
    Object.assign(this.#chosen, unpinned);
    try {
      if (Object.keys(unpinned).length > 0) localStorage.setItem(this.#key, JSON.stringify(unpinned));
      else localStorage.removeItem(this.#key);
    } catch {
      // Storage is full, so a reload lays these steps out afresh.
    }
  }
}

const keyOf = (pipeline: string) => `headrace.places.${pipeline}`;

const placements = new Map<string, Placement>();

export function placementOf(pipeline: string): Placement {
  const placement = placements.get(pipeline) ?? new Placement(pipeline);
  placements.set(pipeline, placement);
  return placement;
}

export function forgetPlacement(pipeline: string) {
  placements.delete(pipeline);
  localStorage.removeItem(keyOf(pipeline));
}
