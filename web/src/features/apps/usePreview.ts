import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Draft } from "@/core/draft/draft";
import type { Files } from "@/core/draft/files";
import { useSettled } from "@/core/useSettled";
import { backendOf, settingsFile } from "./files";
import { Preview } from "./preview";

/** A preview that follows a draft. It hears of an edit at once, before anything is drawn for it. */
export function usePreview(draft: Draft, options?: { asks: boolean }): Preview {
  const [preview] = useState(() => new Preview(draft.id, options));
  useEffect(() => {
    preview.update(draft.state.files);
    return draft.store.subscribe(({ files }, before) => files !== before.files && preview.update(files));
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
