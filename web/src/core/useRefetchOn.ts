import { useEffect } from "react";
import { onEvent } from "@/api/events";
import type { EventData } from "@/api/schema";

const pause = 700;

/** Fetches again soon after any of these events. A busy server sends many, which share one fetch. */
export function useRefetchOn(types: readonly (keyof EventData)[], refetch: () => unknown) {
  useEffect(() => {
    const mounted = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    let due = false;
    // The next fetch waits for this one, which it would cancel.
    function schedule() {
      due = true;
      timer ??= setTimeout(async () => {
        due = false;
        await refetch();
        timer = undefined;
        if (due && !mounted.signal.aborted) schedule();
      }, pause);
    }
    for (const type of types) onEvent(type, schedule, mounted.signal);
    return () => {
      mounted.abort();
      clearTimeout(timer);
    };
  }, [types, refetch]);
}

export const runEvents = ["run"] as const;
export const stepEvents = ["run", "run_steps"] as const;
