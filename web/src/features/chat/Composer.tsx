import { useQuery } from "@tanstack/react-query";
import { ArrowUp, AtSign, Paperclip, Square } from "lucide-react";
import { type ClipboardEvent, type KeyboardEvent, Suspense, useEffect, useRef, useState } from "react";
import { FileTrigger, TextArea } from "react-aria-components";
import type { Turn } from "@/api/schema";
import { IconButton } from "@/ui/Button";
import { ModelSwitcher } from "../settings/ModelSwitcher";
import { modelQuery, showModelSettings } from "../settings/queries";
import { Attached, AttachedText } from "./Attached";
import { attach, detach, useAttached } from "./attachments";
import { Chips } from "./Chips";
import styles from "./Composer.module.css";
import { useAsk, useStopTurn } from "./queries";
import { type Composing, useSubject } from "./subject";
import { detachText, useTextFiles } from "./textFiles";
import { addChips, changeUnsent, focusChat, useUnsent, useWantedFocus } from "./unsent";

export function Composer({
  running,
  placeholder,
  pins,
  modes,
  Mentions,
  ...composing
}: Composing & { running?: Turn }) {
  const { id, draft } = useSubject();
  const { text: request, chips } = useUnsent(id);
  const { data: model } = useQuery(modelQuery);
  const ask = useAsk(draft ?? { id });
  const stop = useStopTurn();
  const field = useFocusWhenWanted(id);
  const [mentioning, setMentioning] = useState(false);
  const pictures = useAttached(id);
  const texts = useTextFiles(id);
  const unseen = pictures.length > 0 && model?.active?.images === false;
  const canSend = request.trim() !== "" && !running && !ask.isPending && !unseen;

  function send() {
    if (!canSend) return;
    if (model?.configured === false) return showModelSettings();
    // The text stays until it has arrived, and whatever is typed meanwhile stays after that.
    function clear() {
      changeUnsent(id, (now) => ({
        text: now.text.replace(request, ""),
        chips: now.chips.filter((chip) => !chips.includes(chip)),
      }));
      detach(id, pictures);
      detachText(id, texts);
    }
    const images = pictures.map(({ data }) => ({ data }));
    const files = texts.map(({ name, data }) => ({ name, data }));
    const context = chips.length > 0 ? { context: chips.map(({ mention }) => mention) } : {};
    ask.mutate({ request, images, files, ...context, ...composing.ask?.(request) }, { onSuccess: clear });
  }

  // Cells copied from a spreadsheet come with a picture of themselves, which must not be attached.
  function onPaste(event: ClipboardEvent) {
    const { files, types } = event.clipboardData;
    if (files.length === 0 || types.includes("text/plain")) return;
    event.preventDefault();
    attach(id, [...files]);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    // Within a word, as in an address, it is only a character.
    if (
      event.key === "@" &&
      Mentions &&
      /(^|\s)$/.test(request.slice(0, event.currentTarget.selectionStart))
    ) {
      event.preventDefault();
      setMentioning(true);
    }
    if (event.key === "Escape" && running) stop.mutate(running);
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    send();
  }

  return (
    <div className={styles.composer}>
      {pins}
      <Chips chat={id} />
      <Attached pipeline={id} unseen={unseen} />
      <AttachedText chat={id} />
      <TextArea
        ref={field}
        aria-label="Message to the copilot"
        placeholder={placeholder}
        rows={3}
        value={request}
        onChange={(event) => changeUnsent(id, () => ({ text: event.target.value }))}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
      <div className={styles.tools}>
        {modes}
        <ModelSwitcher />
        <span className="spacer" />
        {Mentions && (
          <IconButton icon={AtSign} label="Add context" shortcut="@" onPress={() => setMentioning(true)} />
        )}
        <FileTrigger allowsMultiple onSelect={(files) => attach(id, [...(files ?? [])])}>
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
      <Suspense>
        {Mentions && mentioning && (
          <Mentions
            onPick={(chip) => {
              addChips(id, [chip]);
              focusChat(id);
            }}
            onClose={() => setMentioning(false)}
          />
        )}
      </Suspense>
    </div>
  );
}

function useFocusWhenWanted(id: string) {
  const field = useRef<HTMLTextAreaElement>(null);
  const isWanted = useWantedFocus(({ chat }) => chat === id);
  useEffect(() => {
    if (!isWanted || !field.current) return;
    field.current.focus();
    field.current.selectionStart = field.current.value.length;
    useWantedFocus.setState({ chat: undefined });
  }, [isWanted]);
  return field;
}
