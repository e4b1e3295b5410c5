import { Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import { Dialog, DialogTrigger, Popover } from "react-aria-components";
import { IconButton } from "@/ui/Button";
import styles from "./Sentence.module.css";
import { SentenceField, type SentenceProps } from "./SentenceField";

/** A button that asks for a sentence, and closes once its answer has been used. */
export function PromptPopover({ onAsk, ...props }: SentenceProps) {
  return (
    <AiPopover label={props.label} trigger={<IconButton icon={Sparkles} label={props.label} />}>
      {(close) => (
        <SentenceField {...props} autoFocus onAsk={(request, signal) => onAsk(request, signal).then(close)} />
      )}
    </AiPopover>
  );
}

interface Props {
  label: string;
  trigger: ReactNode;
  placement?: "bottom start" | "bottom end";
  children(close: () => void): ReactNode;
}

export function AiPopover({ label, trigger, placement = "bottom end", children }: Props) {
  return (
    <DialogTrigger>
      {trigger}
      <Popover className={styles.popover} placement={placement} offset={4}>
        <Dialog aria-label={label}>{({ close }) => children(close)}</Dialog>
      </Popover>
    </DialogTrigger>
  );
}
