import { useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { useMay } from "@/core/session";
import { modelQuery } from "../settings/queries";

/** Says why no assist can work, if none can. */
export function useModelLack(): { reason: string; mayConnect: boolean } | undefined {
  const { data: model } = useQuery(modelQuery);
  const mayConnect = useMay("administer") || Boolean(model?.own_keys);
  if (model?.configured !== false) return undefined;
  return {
    reason: `This needs a model. ${mayConnect ? "Connect one first" : "Ask an admin for one"}.`,
    mayConnect,
  };
}

/** One question to a model at a time. Stopping it, or leaving the view, closes its request. */
export function useModelCall<Input = void>(call: (input: Input, signal: AbortSignal) => Promise<unknown>) {
  const asking = useRef<AbortController>(undefined);
  const { mutate, reset, error, isPending, isIdle } = useMutation({
    meta: { inline: true },
    mutationFn(input: Input) {
      asking.current?.abort();
      asking.current = new AbortController();
      return call(input, asking.current.signal);
    },
  });
  useEffect(() => () => asking.current?.abort(), []);
  function stop() {
    asking.current?.abort();
    reset();
  }
  return { ask: mutate, stop, error, isPending, isIdle };
}
