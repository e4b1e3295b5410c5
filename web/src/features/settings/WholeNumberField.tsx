import type { ComponentProps } from "react";
import { TextField } from "@/ui/Field";

interface Props extends Omit<ComponentProps<typeof TextField>, "value" | "onChange"> {
  /** 0 or none leaves the field empty. */
  value?: number;
  onChange: (value: number) => void;
}

export function WholeNumberField({ value, onChange, ...props }: Props) {
  return (
    <TextField
      {...props}
      inputMode="numeric"
      value={String(value || "")}
      onChange={(text) => onChange(Number(text.replace(/\D/g, "")))}
    />
  );
}
