import { type Ref, useState } from "react";
import { FieldError, Input, Label, TextField } from "react-aria-components";
import field from "@/ui/Field.module.css";

interface Props {
  label: string;
  name: string;
  /** A failure's message stays under the field. */
  onRename(name: string): Promise<unknown>;
  ref?: Ref<HTMLInputElement>;
}

/** A name that others refer to, which is changed only on Enter or on leaving it. */
export function NameField({ label, name, onRename, ref }: Props) {
  const [text, setText] = useState(name);
  const [refusal, setRefusal] = useState<string>();
  const [sent, setSent] = useState(name);
  function finish() {
    if (text.trim() === sent) return;
    setSent(text.trim());
    onRename(text.trim()).catch((error) => {
      setRefusal(error.message);
      setSent(name);
    });
  }
  return (
    <TextField
      className={field.field}
      value={text}
      onChange={(typed) => {
        setText(typed);
        setRefusal(undefined);
      }}
      isInvalid={refusal !== undefined}
    >
      <Label className={field.label}>{label}</Label>
      <Input
        ref={ref}
        className={field.input}
        spellCheck={false}
        onBlur={finish}
        onKeyDown={({ key }) => key === "Enter" && finish()}
      />
      <FieldError className={field.error}>{refusal}</FieldError>
    </TextField>
  );
}
