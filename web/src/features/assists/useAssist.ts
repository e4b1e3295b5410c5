import { useQuery } from "@tanstack/react-query";
import type { Ask } from "@/api/schema";
import { usePreferences } from "@/core/preferences";
import { useAsk } from "../chat/queries";
import { useEditor } from "../editor/context";
import { modelQuery, showModelSettings } from "../settings/queries";

/** Returns a function that does something if there is a model, and else shows how to get one. */
export function useWithModel() {
  const { data: model } = useQuery(modelQuery);
  return (act: () => void) => (model?.configured === false ? showModelSettings() : act());
}

/** Asks from outside the chat, which opens to show the answer. */
export function useAssist() {
  const { mutate, isPending } = useAsk(useEditor().open.draft);
  const withModel = useWithModel();
  const assist = (ask: Ask) =>
    withModel(() => {
      usePreferences.setState({ chatOpen: true });
      mutate(ask);
    });
  return { assist, isPending };
}
