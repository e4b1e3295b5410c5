import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { api } from "@/api/client";
import { unwrap } from "@/api/errors";
import type { Graph, WorkflowCheckRequest, WorkflowCheckResponse } from "@/api/schema";
import type { Files } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { useSettled } from "@/core/useSettled";
import { useShared } from "@/core/useShared";

export const flowFile = "flow.yaml";

export interface Checked extends WorkflowCheckResponse {
  /** What was asked, which trails the draft by a moment. */
  request: WorkflowCheckRequest;
  /** That of the last text that parsed. */
  lastGraph?: Graph;
}

/** Only the server knows signatures and JavaScript, so it is asked when typing pauses. */
const factsDelay = 300;

/**
 * Checks a workflow in the browser after each edit, and gets the form of one node with that.
 * A proposal is too unlike the text before it to be checked by that one's facts meanwhile.
 */
export function useChecked(files: Files, form: string | undefined, isProposal = false) {
  const settled = useSettled(files, factsDelay);
  const { data, isPlaceholderData } = useQuery({
    queryKey: ["workflow facts", settled],
    queryFn: ({ signal }) => unwrap(api.POST("/api/workflows/facts", { body: { files: settled }, signal })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const facts = isProposal && (settled !== files || isPlaceholderData) ? undefined : data;

  const [state, setState] = useState<{ checked?: Checked; error?: Error }>({});
  // Edits that are made during a check are checked together.
  const queue = useRef<{ next?: WorkflowCheckRequest; busy?: boolean }>({}).current;
  useEffect(() => {
    async function drain() {
      queue.busy = true;
      for (let request = queue.next; request; request = queue.next) {
        queue.next = undefined;
        await lang.workflow_check(request).then(
          (answer) =>
            setState(({ checked }) => ({
              checked: { ...answer, request, lastGraph: answer.graph ?? checked?.lastGraph },
            })),
          (error) => setState(({ checked }) => ({ checked, error })),
        );
      }
      queue.busy = false;
    }
    queue.next = { files, facts, form };
    if (!queue.busy) drain();
  }, [queue, files, facts, form]);
  return useShared(state);
}
