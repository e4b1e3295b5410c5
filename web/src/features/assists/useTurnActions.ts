import { useEffect } from "react";
import { onEvent } from "@/api/events";
import type { Turn } from "@/api/schema";
import { useAction } from "@/core/actions/registry";
import type { Draft } from "@/core/draft/draft";
import { toast } from "@/ui/Toasts";
import { useResume, useTakeBack } from "../chat/control";
import { useStopTurn } from "../chat/queries";
import { isActive } from "../chat/transcript";

/** Binds the actions on the last turn. */
export function useTurnActions(draft: Draft, last: Turn | undefined) {
  const stop = useStopTurn();
  const resume = useResume(draft);
  const revert = useTakeBack(draft);
  useAction("copilot.stop", () => last && stop.mutate(last), isActive(last));
  useAction("copilot.resume", () => last && resume.mutate(last), last?.state === "paused");
  useAction("copilot.revert", () => last && revert.mutate(last), Boolean(last?.revertible));

  // The agent pauses for the edits that the server knows of, so typing is saved without the usual delay.
  const agentWorks = last?.state === "running" && last.mode === "agent";
  useEffect(() => {
    if (!agentWorks) return;
    return draft.store.subscribe(({ files, typing, sync }, before) => {
      // The draft shows its own failures.
      if (typing && sync === "saving" && files !== before.files) draft.save().catch(() => {});
    });
  }, [agentWorks, draft]);
}

/** Says why a turn came to nothing, while no view of the turn does. */
export function useFailureToasts(id: string, enabled: boolean) {
  useEffect(() => {
    if (!enabled) return;
    const listening = new AbortController();
    function tell({ chat, state, message }: Turn) {
      if (chat !== id || !message || state === "stopped" || state === "reverted") return;
      toast(state === "failed" ? "danger" : "warning", message);
    }
    onEvent("turn", tell, listening.signal);
    return () => listening.abort();
  }, [id, enabled]);
}
