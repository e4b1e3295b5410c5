import { ArrowRight, Sparkles, Square } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { Button, Text, TextArea, TextField } from "react-aria-components";
import { IconButton } from "@/ui/Button";
import { Spinner } from "@/ui/Status";
import { showModelSettings } from "../settings/queries";
import styles from "./Sentence.module.css";
import { SentLink } from "./SentLink";
import { useModelCall, useModelLack } from "./useModelCall";

export interface SentenceProps {
  label: string;
  placeholder: string;
  /** The assist whose requests can be opened afterwards. */
  assist?: string;
  /** Asks the model, and uses its answer. */
  onAsk(request: string, signal: AbortSignal): Promise<unknown>;
  /** Goes under the field: what will happen, or what has. */
  note?: ReactNode;
  autoFocus?: boolean;
}

/** A sentence for a model. Enter sends it, and not the form that it may be in. */
export function SentenceField({ label, placeholder, assist, onAsk, note, autoFocus }: SentenceProps) {
  const [request, setRequest] = useState("");
  const lack = useModelLack();
  const { ask, stop, error, isPending, isIdle } = useModelCall(onAsk);
  const canSend = request.trim() !== "" && !lack && !isPending;

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" && isPending) {
      event.stopPropagation();
      stop();
    }
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    if (canSend) ask(request);
  }

  return (
    <TextField
      aria-label={label}
      className={styles.sentence}
      value={request}
      onChange={setRequest}
      {...{ autoFocus }}
    >
      <div className={styles.box}>
        {isPending ? <Spinner /> : <Sparkles />}
        <TextArea rows={1} maxLength={4000} {...{ placeholder, onKeyDown }} />
        <IconButton
          icon={isPending ? Square : ArrowRight}
          label={isPending ? "Stop" : "Ask the model"}
          shortcut={isPending ? "Esc" : "Enter"}
          isDisabled={!canSend && !isPending}
          onPress={() => (isPending ? stop() : ask(request))}
        />
      </div>
      <Text slot="description" className={styles.note} data-tone={error ? "danger" : "neutral"}>
        <span role="status">
          {lack?.reason ?? (isPending ? "Asking the model…" : (error?.message ?? note))}
        </span>{" "}
        {lack?.mayConnect && <Button onPress={showModelSettings}>Connect a model</Button>}
        {assist && !isIdle && !isPending && <SentLink assist={assist} />}
      </Text>
    </TextField>
  );
}
