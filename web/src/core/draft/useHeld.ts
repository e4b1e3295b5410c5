import { useEffect, useEffectEvent, useRef, useState } from "react";
import { toast } from "@/ui/Toasts";
import type { Draft } from "./draft";

const typingPause = 300;
/** Steady typing is written this often, so that it is saved. */
const longestHold = 1000;

/**
 * A field's value as the user has it. That is written when typing pauses, before a save and when the
 * field goes, and is shown until the item itself has caught up or changes in some other way.
 */
export function useHeld(
  draft: Draft,
  value: string | undefined,
  write: (value: string | undefined) => Promise<unknown>,
) {
  const [held, setHeld] = useState<{ value: string | undefined }>();
  const flight = useRef<{
    unwritten?: typeof held & { due: number };
    written: (string | undefined)[];
    timer?: number;
  }>({ written: [] }).current;

  const flush = useEffectEvent(() => {
    clearTimeout(flight.timer);
    if (!flight.unwritten) return;
    const { value } = flight.unwritten;
    flight.unwritten = undefined;
    flight.written.push(value);
    write(value).catch((error) => {
      toast("danger", error.message);
      flight.written = [];
      if (!flight.unwritten) setHeld(undefined);
    });
  });
  useEffect(() => {
    const flushNow = () => flush();
    draft.beforeSave.add(flushNow);
    return () => {
      draft.beforeSave.delete(flushNow);
      flush();
    };
  }, [draft]);
  useEffect(() => {
    if (!held || !flight.unwritten) return;
    flight.timer = window.setTimeout(flush, Math.min(typingPause, flight.unwritten.due - Date.now()));
    return () => clearTimeout(flight.timer);
  }, [held, flight]);

  useEffect(() => {
    const arrived = flight.written.lastIndexOf(value);
    flight.written = arrived < 0 ? [] : flight.written.slice(arrived + 1);
    if (!flight.unwritten && flight.written.length === 0) setHeld(undefined);
  }, [value, flight]);

  function hold(value: string | undefined) {
    flight.unwritten = { value, due: flight.unwritten?.due ?? Date.now() + longestHold };
    setHeld({ value });
  }
  return [held ? held.value : value, hold] as const;
}
