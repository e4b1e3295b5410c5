import { useEffect, useEffectEvent } from "react";
import { create } from "zustand";
import type { ActionId } from "./table";

/** How an action was asked for. */
export interface Occasion {
  key?: string;
  /** What was typed into the command palette. */
  text?: string;
  /** Where on the screen its menu was opened. */
  at?: { x: number; y: number };
}

type Perform = (occasion: Occasion) => void;

/** The actions that can be performed now. */
export const useEnabled = create<Partial<Record<ActionId, Perform>>>(() => ({}));

/** Says what an action does, for as long as the calling view is on show and `enabled` holds. */
export function useAction(id: ActionId, perform: Perform, enabled = true) {
  const performLatest = useEffectEvent(perform);
  useEffect(() => {
    if (!enabled) return;
    useEnabled.setState({ [id]: performLatest });
    return () => useEnabled.setState({ [id]: undefined });
  }, [id, enabled]);
}

export function perform(id: ActionId, occasion: Occasion = {}) {
  useEnabled.getState()[id]?.(occasion);
}

export function useIsEnabled(id: ActionId): boolean {
  return useEnabled((enabled) => Boolean(enabled[id]));
}
