import { Sparkles } from "lucide-react";
import { IconButton } from "@/ui/Button";
import { toast } from "@/ui/Toasts";
import { showModelSettings } from "../settings/queries";
import { useModelCall, useModelLack } from "./useModelCall";

interface Props {
  label: string;
  /** Asks the model, and uses its answer. */
  onAsk(signal: AbortSignal): Promise<unknown>;
  isDisabled?: boolean;
}

/** An assist that needs no words from the user. */
export function AssistButton({ label, onAsk, isDisabled }: Props) {
  const lack = useModelLack();
  const { ask, isPending } = useModelCall((_, signal) => onAsk(signal));
  function press() {
    if (!lack) ask(undefined, { onError: ({ message }) => toast("danger", message) });
    else if (lack.mayConnect) showModelSettings();
    else toast("warning", lack.reason);
  }
  return (
    <IconButton
      icon={Sparkles}
      label={lack ? `${label} (needs a model)` : label}
      onPress={press}
      {...{ isPending, isDisabled }}
    />
  );
}
