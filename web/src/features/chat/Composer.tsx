import { useIsMutating, useQuery } from "@tanstack/react-query";
import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, lazy, Suspense, useEffect, useRef, useState } from "react";
import { TextArea } from "react-aria-components";
import type { Turn } from "@/api/schema";
import { IconButton } from "@/ui/Button";
import { ModelSwitcher } from "../settings/ModelSwitcher";
import { modelQuery, showModelSettings } from "../settings/queries";
import { AttachMenu } from "./AttachMenu";
import { attachPasted, useAttached, useRemarks } from "./attachments";
import { Chips } from "./Chips";
import styles from "./Composer.module.css";
import { FolderChips } from "./FolderChips";
import { attachingKey } from "./folders";
import { useStopTurn } from "./queries";
import { type Composing, useSubject } from "./subject";
import { isActive } from "./transcript";
import { addChips, changeUnsent, focusChat, useUnsent, useWantedFocus } from "./unsent";
import { sendKey, useSend } from "./useSend";

const Attached = lazy(() => import("./Attached"));

export function Composer({ last, placeholder, ask, pins, modes, Mentions }: Composing & { last?: Turn }) {
  const { id, draft } = useSubject();
  const { text } = useUnsent(id);
  const attached = useAttached(id);
  const remarks = useRemarks(id);
  const { data: model } = useQuery(modelQuery);
  const { mutate } = useSend();
  const isSending = useIsMutating({ mutationKey: sendKey }) > 0;
  const isAttaching = useIsMutating({ mutationKey: attachingKey }) > 0;
  const stop = useStopTurn();
  const field = useFocusWhenWanted(id);
  const [mentioning, setMentioning] = useState(false);
  const running = isActive(last) ? last : undefined;
  const has = (wanted: string) => attached.some(({ kind }) => kind === wanted);
  const unseen = has("picture") && model?.active?.images === false;
  const canSend =
    (text.trim() !== "" || attached.length > 0) && !running && !unseen && !isAttaching && !has("table");
  const write = (typed: string) => changeUnsent(id, () => ({ text: typed }));

  function send() {
    if (!canSend || isSending) return;
    if (model?.configured === false) return showModelSettings();
    mutate(ask?.(text) ?? {});
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    const { key, shiftKey, nativeEvent, currentTarget } = event;
    if (nativeEvent.isComposing) return;
    if (key === "Enter" && !shiftKey) send();
    else if (key === "Escape" && running) stop.mutate(running);
    else if (key === "ArrowUp" && last && !last.job && text === "") write(last.request);
    // Within a word, as in an address, it is only a character.
    else if (key === "@" && Mentions && /(^|\s)$/.test(text.slice(0, currentTarget.selectionStart)))
      setMentioning(true);
    else return;
    event.preventDefault();
  }

  return (
    <div className={styles.composer}>
      {pins}
      <Chips chat={id} />
      <Suspense>{attached.length + remarks.length > 0 && <Attached chat={id} unseen={unseen} />}</Suspense>
      <TextArea
        ref={field}
        aria-label="Message to the copilot"
        placeholder={
          running?.calls?.at(-1)?.question ? "The copilot waits for your answer above…" : placeholder
        }
        rows={3}
        value={text}
        onChange={(event) => write(event.target.value)}
        onKeyDown={onKeyDown}
        onPaste={(event) => attachPasted(id, event)}
      />
      <FolderChips />
      <div className={styles.tools}>
        {modes}
        <ModelSwitcher forPipeline={draft?.state.item.kind === "pipeline"} />
        <span className="spacer" />
        <AttachMenu onMention={Mentions && (() => setMentioning(true))} />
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
            isPending={isSending}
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
