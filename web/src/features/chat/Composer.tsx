import { useQuery } from "@tanstack/react-query";
import { ArrowUp, Square } from "lucide-react";
import type { KeyboardEvent } from "react";
import { TextArea } from "react-aria-components";
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { IconButton } from "@/ui/Button";
import { modelQuery, showModelSettings } from "../settings/queries";
import styles from "./Chat.module.css";
import { useAsk, useEndTurn, usePendingTurn } from "./queries";

/** What has been typed and not sent, by pipeline. */
const useUnsent = create<Record<string, string>>()(
  persist(() => ({}), { name: "headrace.unsent", storage: createJSONStorage(() => sessionStorage) }),
);

interface Props {
  draft: Draft;
  running?: Turn;
  autoFocus: boolean;
}

export function Composer({ draft, running, autoFocus }: Props) {
  const request = useUnsent((unsent) => unsent[draft.id] ?? "");
  const setRequest = (text: string) => useUnsent.setState({ [draft.id]: text });
  const { data: model } = useQuery(modelQuery);
  const ask = useAsk(draft);
  const stop = useEndTurn("stop");
  const pending = usePendingTurn(draft.id);
  const canSend = request.trim() !== "" && !running && !ask.isPending;

  function send() {
    if (!canSend) return;
    if (model?.configured === false) return showModelSettings();
    // The text stays until it has arrived, and whatever is typed meanwhile stays after that.
    const clear = () => setRequest(useUnsent.getState()[draft.id]?.replace(request, "") ?? "");
    ask.mutate({ request }, { onSuccess: clear });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" && running) stop.mutate(running);
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  }

  return (
    <div className={styles.composer}>
      <TextArea
        autoFocus={autoFocus}
        aria-label="Message to the copilot"
        placeholder={
          pending ? "Add the change to build on it, or ask for another in its place…" : "Say what you want…"
        }
        rows={3}
        value={request}
        onChange={(event) => setRequest(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {running ? (
        <IconButton
          variant="secondary"
          icon={Square}
          label="Stop"
          shortcut="Esc"
          onPress={() => stop.mutate(running)}
        />
      ) : (
        <IconButton
          variant="primary"
          icon={ArrowUp}
          label="Send"
          shortcut="Enter"
          isDisabled={!canSend}
          onPress={send}
        />
      )}
    </div>
  );
}
