import type { HTMLAttributes } from "react";
import { create } from "zustand";
import type { Port } from "@/api/schema";
import { perform } from "@/core/actions/registry";

/** The output whose next steps are on show. */
export interface Haunt {
  after: Port;
  anchor: Element;
  /** The keyboard has gone in among them. */
  entered?: boolean;
}

/** Time for the pointer to get from an output to its ghosts, in milliseconds. */
const grace = 200;
let leaving = 0;

export const useHaunt = create<{ haunt?: Haunt }>(() => ({}));

export const keepGhosts = () => clearTimeout(leaving);

export function showGhosts(haunt?: Haunt) {
  keepGhosts();
  useHaunt.setState({ haunt });
}

export const hideGhosts = () => showGhosts(undefined);

export function hideGhostsSoon() {
  keepGhosts();
  if (!useHaunt.getState().haunt?.entered) leaving = window.setTimeout(hideGhosts, grace);
}

/** Hides them, and gives the keys back to the canvas. */
export function leaveGhosts() {
  perform("canvas.focus");
  hideGhosts();
}

/** What makes an open output show its ghosts, to the pointer and to the keyboard. */
export function hauntingProps(after: Port): HTMLAttributes<HTMLElement> {
  return {
    // With a button down, a link or a selection is being dragged.
    onPointerEnter: ({ currentTarget: anchor, buttons }) => buttons === 0 && showGhosts({ after, anchor }),
    onPointerLeave: hideGhostsSoon,
    onPointerDown: hideGhosts,
    onFocus: ({ currentTarget: anchor }) => anchor.matches(":focus-visible") && showGhosts({ after, anchor }),
    onBlur: hideGhostsSoon,
    onKeyDown(event) {
      if (event.key === "Escape") leaveGhosts();
      else if (["Enter", " ", "ArrowDown"].includes(event.key))
        showGhosts({ after, anchor: event.currentTarget, entered: true });
      else return;
      event.preventDefault();
    },
  };
}
