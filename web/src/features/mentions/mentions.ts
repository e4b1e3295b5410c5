import { lazy } from "react";
import type { Mention } from "@/api/schema";
import type { Chip } from "../chat/unsent";

/** The menu that a chat opens on `@`. */
export const Mentions = lazy(() => import("./MentionMenu"));

export const chipOf = (mention: Mention): Chip => ({ label: mention.label ?? mention.kind, mention });

export const schemaMention = (path: string): Mention => ({
  kind: "schema",
  path,
  label: `Schema of ${path}`,
});

/** Only a press of the user's may add this one, since an error's text can quote their data. */
export const errorMention = (run: string, step?: string): Mention => ({
  kind: "error",
  id: run,
  path: step,
  label: "Error text, with any data in it",
});
