import { useMutation } from "@tanstack/react-query";
import { Check, Copy } from "lucide-react";
import { useEffect } from "react";
import { copyText } from "@/core/clipboard";
import { IconButton } from "./Button";

/** Copies a text, and says for a moment that it has. */
export function CopyButton({ label, text }: { label: string; text: string }) {
  const { mutate, reset, isSuccess } = useMutation({ mutationFn: async () => copyText(text) });
  useEffect(() => {
    if (!isSuccess) return;
    const timer = setTimeout(reset, 1500);
    return () => clearTimeout(timer);
  }, [isSuccess, reset]);
  return (
    <IconButton
      icon={isSuccess ? Check : Copy}
      label={isSuccess ? "Copied" : label}
      onPress={() => mutate()}
    />
  );
}
