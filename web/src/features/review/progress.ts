import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { Turn } from "@/api/schema";
import type { Files } from "@/core/draft/files";

/** What the user has done so far with a pending change. */
export interface Progress {
  /** The user is looking at the draft instead. */
  setAside?: boolean;
  /** The change, once it has been amended by a fix or merged with later edits. */
  change?: { before: Files; after: Files };
  /** The ids of the steps and values that are left out. */
  unticked?: string[];
}

// One entry per item, so that a new proposal clears away the last. It outlasts a reload.
const useReviews = create(
  persist<Record<string, Progress & { turn: string }>>(() => ({}), { name: "headrace.reviews" }),
);

const untouched: Progress = {};

export function progressOf(turn: Turn | undefined, reviews = useReviews.getState()): Progress {
  const progress = turn && reviews[turn.chat];
  return progress && progress.turn === turn.id ? progress : untouched;
}

export function useProgress(turn: Turn | undefined): Progress {
  return useReviews((reviews) => progressOf(turn, reviews));
}

export function advance(turn: Turn, progress: Progress) {
  useReviews.setState({ [turn.chat]: { ...progressOf(turn), ...progress, turn: turn.id } });
}
