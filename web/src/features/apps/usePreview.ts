import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { create } from "zustand";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import type { Files } from "@/core/draft/files";
import { useSettled } from "@/core/useSettled";
import { proposedFiles } from "../scriptai/editing";
import { backendOf, settingsFile } from "./files";
import { Preview } from "./preview";

const useOpenPreviews = create<Record<string, Preview | undefined>>(() => ({}));

/** The preview of an app that this tab has on show. */
export const useOpenPreview = (app: string) => useOpenPreviews((open) => open[app]);

interface Options {
  asks?: boolean;
  /** A pending change, which is laid over the draft. */
  proposal?: Turn;
}

/** A preview that follows a draft. It hears of an edit at once, before anything is drawn for it. */
export function usePreview(draft: Draft, { asks, proposal }: Options = {}): Preview {
  const [preview] = useState(() => new Preview(draft.id, { asks }));
  useEffect(() => {
    const proposed = proposedFiles(proposal);
    function show(files: Files) {
      const kept = Object.entries({ ...files, ...proposed }).filter(([, text]) => text !== undefined);
      preview.update(proposal ? (Object.fromEntries(kept) as Files) : files, proposal?.id);
    }
    show(draft.state.files);
    return draft.store.subscribe(({ files }, before) => files !== before.files && show(files));
  }, [draft, preview, proposal]);
  useEffect(() => {
    useOpenPreviews.setState({ [draft.id]: preview });
    return () => useOpenPreviews.setState({ [draft.id]: undefined });
  }, [draft, preview]);
  return preview;
}

const typingPause = 300;

/** The typed client and the mistakes of the runnables, which take longer to find than a build. */
export function useBackendCheck(files: Files) {
  const typed = useMemo(() => JSON.stringify(backendOf(files)), [files]);
  const settled = useSettled(typed, typingPause);
  return useQuery({
    // Under "items", since deploying another item may change what a runnable takes.
    queryKey: ["items", "app backend", settled],
    async queryFn({ signal }) {
      const checked: Files = { ...JSON.parse(settled), [settingsFile]: "" };
      return {
        checked,
        ...(await unwrap(api.POST("/api/apps/backend", { body: { files: checked }, signal }))),
      };
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  }).data;
}
