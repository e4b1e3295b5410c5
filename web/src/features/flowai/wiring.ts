import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { WiringRequest } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";

/** Asks for a step's inputs, a loop's items or a condition, in the workflow as it is on screen. */
export async function suggestWiring(
  draft: Draft,
  wanted: Omit<WiringRequest, "item" | "files">,
  signal: AbortSignal,
) {
  const body = { item: draft.id, files: draft.state.files, ...wanted };
  return (await unwrap(api.POST("/api/assists/wiring", { body, signal }))).wirings;
}
