import { useSyncExternalStore } from "react";

// The route lives in the fragment, so the page works at any path and the server needs no rule for it.
export function href(...parts: string[]): string {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

export function pipelineHref(id: string): string {
  return href("pipelines", id);
}

/** Opens a pipeline with one of its steps selected. */
export function stepHref(pipeline: string, node: string): string {
  return href("pipelines", pipeline, node);
}

export function filesHref(name?: string): string {
  return name ? href("files", name) : href("files");
}

/** Opens the list of runs. Each filter is a part of the address, as in `#/runs/status=failed`. */
export function runsHref(filters: Record<string, string | undefined> = {}): string {
  const parts = Object.entries(filters).flatMap(([name, value]) =>
    value ? `/${name}=${encodeURIComponent(value)}` : [],
  );
  return `#/runs${parts.join("")}`;
}

function subscribe(onChange: () => void) {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

export function useRoutedPage(): string | undefined {
  return useSyncExternalStore(subscribe, () => location.hash.split("/")[1]);
}

/** What follows the page's name in the address, if that page is the one that it names. */
export function useRoute(page: string): string[] | undefined {
  const [, name, ...parts] = useSyncExternalStore(subscribe, () => location.hash).split("/");
  try {
    return name === page ? parts.map(decodeURIComponent) : undefined;
  } catch {
    // A mistyped address names nothing.
    return undefined;
  }
}

export function useRoutedPipeline(): string | undefined {
  return useRoute("pipelines")?.[0];
}

export function useRoutedStep(): string | undefined {
  return useRoute("pipelines")?.[1];
}

/** Is undefined unless the address is that of the Files page. */
export function useRoutedFile(): { name?: string } | undefined {
  const parts = useRoute("files");
  return parts && { name: parts[0] };
}
