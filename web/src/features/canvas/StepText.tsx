import { use, useCallback, useId, useRef, useState } from "react";
import { perform } from "@/core/actions/registry";
import { useEditor } from "../editor/context";
import styles from "./Step.module.css";
import type { Step } from "./steps";
import { TasksContext } from "./task";

/** Edits a step's name or description in place. Enter and leaving keep the text, and Escape drops it. */
export function StepText({ step, field }: { step: Step; field: "name" | "description" }) {
  const { edit } = useEditor();
  const begin = use(TasksContext);
  const [refusal, setRefusal] = useState<string>();
  const refusalId = useId();
  const done = useRef(false);
  const original = step[field] ?? "";
  const takeFocus = useCallback((input: HTMLInputElement | null) => {
    input?.focus({ preventScroll: true });
    input?.select();
  }, []);

  async function finish(text: string, input: HTMLInputElement) {
    if (done.current) return;
    done.current = true;
    const node = step.id;
    try {
      if (text !== original)
        await edit(field === "name" ? { rename: { node, name: text } } : { describe: { node, text } });
    } catch (error) {
      done.current = false;
      setRefusal((error as Error).message);
      return;
    }
    if (document.activeElement === input) perform("canvas.focus");
    begin((task) => (task && "node" in task && task.node === node ? undefined : task));
  }

  return (
    <>
      <input
        ref={takeFocus}
        className={`${styles.text} nodrag nopan`}
        aria-label={field === "name" ? "Step name" : "Step description"}
        aria-invalid={refusal !== undefined}
        aria-describedby={refusal && refusalId}
        placeholder={field === "name" ? "Name this step" : "What does this step do?"}
        spellCheck={field === "description"}
        defaultValue={original}
        onChange={() => setRefusal(undefined)}
        onDoubleClick={(event) => event.stopPropagation()}
        onBlur={({ currentTarget: input }) => finish(refusal ? original : input.value.trim(), input)}
        onKeyDown={({ key, currentTarget: input, nativeEvent }) => {
          if (key === "Enter" && !nativeEvent.isComposing) finish(input.value.trim(), input);
          if (key === "Escape") finish(original, input);
        }}
      />
      {refusal && (
        <p id={refusalId} role="alert" className={styles.refusal} data-tone="danger">
          {refusal}
        </p>
      )}
    </>
  );
}
