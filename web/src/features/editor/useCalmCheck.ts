import { startTransition, useEffect, useState } from "react";
import type { CheckerState } from "@/core/draft/checker";
import type { OpenPipeline } from "@/core/draft/open";

/** Longer than the time between two keys of a word. */
const typingPause = 300;

/** The checker's answer. It waits for a pause in typing, so that a keystroke redraws only the code and its problems. */
export function useCalmCheck({ draft, checker }: OpenPipeline): CheckerState {
  const [state, setState] = useState(checker.store.getState);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const show = () => setState(checker.store.getState());
    show();
    const unsubscribe = checker.store.subscribe(() => {
      clearTimeout(timer);
      if (draft.state.typing) timer = setTimeout(() => startTransition(show), typingPause);
      else show();
    });
    return () => {
      unsubscribe();
      clearTimeout(timer);
    };
  }, [draft, checker]);
  return state;
}
