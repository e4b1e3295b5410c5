import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useStore } from "zustand";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { SettingsEdit } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { useSettled } from "@/core/useSettled";

const editSettings = (body: SettingsEdit) => unwrap(api.POST("/api/scripts/settings", { body }));

/** The summary and AI form filling that an item's YAML file gives, and a way to change them. */
export function useItemSettings(draft: Draft, file: string) {
  const text = useSettled(
    useStore(draft.store, ({ files }) => files[file] ?? ""),
    200,
  );
  const { data: settings, error } = useQuery({
    queryKey: ["item settings", text],
    queryFn: () => editSettings({ text }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const change = (edit: Omit<SettingsEdit, "text">, typing = false) =>
    draft.change(
      async (files) => ({
        ...files,
        [file]: (await editSettings({ ...edit, text: files[file] ?? "" })).text,
      }),
      { typing },
    );
  return { settings, error, change };
}
