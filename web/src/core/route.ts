import { useSyncExternalStore } from "react";

// The route lives in the fragment, so the page works at any path and the server needs no rule for it.
const prefix = "#/pipelines/";

export function pipelineHref(id: string): string {
  return prefix + id;
}

export function showPipeline(id: string) {
  location.hash = pipelineHref(id);
}

function subscribe(onChange: () => void) {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

/** The id of the pipeline that the address names, if any. */
export function useRoutedPipeline(): string | undefined {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  return hash.startsWith(prefix) ? hash.slice(prefix.length) : undefined;
}
