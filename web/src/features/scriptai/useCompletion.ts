import { useQuery } from "@tanstack/react-query";
import { useCallback, useRef } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import { toast } from "@/ui/Toasts";
import type { Completer } from "../code/ghost";
import { useCopilotPreferences } from "../settings/preferences";
import { modelQuery } from "../settings/queries";

/** A model that has failed is left alone for this long, so that typing does not keep meeting the error. */
const rest = 60_000;

/** Whether the workspace offers completion, and whether this user has it on. */
export function useCompletionSwitch() {
  const { data: model } = useQuery(modelQuery);
  const offered = Boolean(model?.configured && model.completion);
  const { preferences, change } = useCopilotPreferences(offered);
  const isOn = offered && preferences !== undefined && !preferences.no_completion;
  return { offered, isOn, switchTo: (on: boolean) => change({ no_completion: !on }) };
}

/** It keeps its identity while the switch changes, since the editor would start afresh with a new one. */
export function useCompleter(language: string, allowed: boolean): Completer {
  const state = useRef({ isOn: false, restsUntil: 0 }).current;
  state.isOn = useCompletionSwitch().isOn && allowed;
  return useCallback(
    async (before, after, signal) => {
      if (!state.isOn || Date.now() < state.restsUntil) return "";
      try {
        return (
          await unwrap(api.POST("/api/assists/completion", { body: { language, before, after }, signal }))
        ).text;
      } catch (error) {
        if (!signal.aborted) {
          state.restsUntil = Date.now() + rest;
          toast("warning", `Completion is paused for a minute. ${(error as Error).message}`);
        }
        return "";
      }
    },
    [language, state],
  );
}
