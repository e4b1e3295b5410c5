import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Input } from "react-aria-components";
import { type Edit, useEditor } from "../editor/context";
import styles from "./Form.module.css";

interface Props {
  label: string;
  placeholder: string;
  value?: string;
  /** The edit that sets it, if the text makes one. */
  editFor(text: string): Edit | undefined;
}

/** A step's name or description, which is set on Enter or on leaving it. */
export function Caption({ label, placeholder, value = "", editFor }: Props) {
  const { edit } = useEditor();
  const [typed, setTyped] = useState<string>();
  const set = useMutation({ mutationFn: (request: Edit) => edit(request) });

  function commit() {
    const request = typed === undefined || typed === value ? undefined : editFor(typed);
    if (request)
      set.mutate(request, { onSettled: () => setTyped((now) => (now === typed ? undefined : now)) });
    else setTyped(undefined);
  }

  return (
    <div className={styles.wire}>
      <span className={styles.label}>{label}</span>
      <Input
        className={styles.input}
        aria-label={`Step ${label.toLowerCase()}`}
        placeholder={placeholder}
        spellCheck={false}
        value={typed ?? value}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={() => set.isPending || commit()}
        onKeyDown={(event) => {
          if (event.key === "Enter") commit();
          if (event.key !== "Escape" || typed === undefined) return;
          event.preventDefault();
          setTyped(undefined);
        }}
      />
    </div>
  );
}
