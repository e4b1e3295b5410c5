import { useQuery } from "@tanstack/react-query";
import { ArrowUp, Paperclip, Square } from "lucide-react";
import type { ClipboardEvent, KeyboardEvent } from "react";
import { FileTrigger, TextArea } from "react-aria-components";
import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { Turn } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { usePreferences } from "@/core/preferences";
import { IconButton } from "@/ui/Button";
import { ModelSwitcher } from "../settings/ModelSwitcher";
import { modelQuery, showModelSettings } from "../settings/queries";
import { Attached, AttachedText } from "./Attached";
import { attach, detach, useAttached } from "./attachments";
import styles from "./Composer.module.css";
import { chatModes, ModeSwitch } from "./ModeSwitch";
import { Pins, useSelectedSteps } from "./Pins";
import { useAsk, usePendingTurn, useStopTurn } from "./queries";
import { detachText, useTextFiles } from "./textFiles";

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
  const stop = useStopTurn();
  const pending = usePendingTurn(draft.id);
  const mode = usePreferences(({ chatMode }) => chatMode);
  const selected = useSelectedSteps();
  const pinned = request.includes("@flow") ? [] : selected;
  const pictures = useAttached(draft.id);
  const texts = useTextFiles(draft.id);
  const unseen = pictures.length > 0 && model?.active?.images === false;
  const canSend = request.trim() !== "" && !running && !ask.isPending && !unseen;

  function send() {
    if (!canSend) return;
    if (model?.configured === false) return showModelSettings();
    // The text stays until it has arrived, and whatever is typed meanwhile stays after that.
    function clear() {
      setRequest(useUnsent.getState()[draft.id]?.replace(request, "") ?? "");
      detach(draft.id, pictures);
      detachText(draft.id, texts);
    }
    const images = pictures.map(({ data }) => ({ data }));
    const files = texts.map(({ name, data }) => ({ name, data }));
    ask.mutate({ mode, request, images, files, steps: pinned.map(({ id }) => id) }, { onSuccess: clear });
  }

  // Cells copied from a spreadsheet come with a picture of themselves, which must not be attached.
  function onPaste(event: ClipboardEvent) {
    const { files, types } = event.clipboardData;
    if (files.length === 0 || types.includes("text/plain")) return;
    event.preventDefault();
    attach(draft.id, [...files]);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" && running) stop.mutate(running);
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  }

  return (
    <div className={styles.composer}>
      <Pins steps={pinned} />
      <Attached pipeline={draft.id} unseen={unseen} />
      <AttachedText chat={draft.id} />
      <TextArea
        autoFocus={autoFocus}
        aria-label="Message to the copilot"
        placeholder={
          pending && mode !== "chat"
            ? "Accept the change to build on it, or ask for another in its place…"
            : chatModes[mode].prompt
        }
        rows={3}
        value={request}
        onChange={(event) => setRequest(event.target.value)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
      <div className={styles.tools}>
        <ModeSwitch />
        <ModelSwitcher />
        <span className="spacer" />
        <FileTrigger allowsMultiple onSelect={(files) => attach(draft.id, [...(files ?? [])])}>
          <IconButton icon={Paperclip} label="Attach a picture or a text file" />
        </FileTrigger>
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
    </div>
  );
}
