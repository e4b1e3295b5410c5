import { useQuery } from "@tanstack/react-query";
import { lazy, type ReactNode } from "react";
import type { Draft } from "@/core/draft/draft";
import { openDraftQuery } from "@/core/draft/drafts";
import { Unopened } from "../items/Unopened";

const RunForm = lazy(() => import("./RunForm"));

/** Opens a script or a workflow: in its editor, or as a form to run it for those who may not edit it. */
export function Runnable({ id, editor }: { id: string; editor(draft: Draft): ReactNode }) {
  const query = useQuery(openDraftQuery(id));
  const draft = query.data;
  if (!draft) return <Unopened query={query} />;
  return draft.state.item.read_only ? <RunForm draft={draft} /> : editor(draft);
}
