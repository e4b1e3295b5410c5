import { Play, Square } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { shortcutLabel } from "@/core/actions/keys";
import { useAction } from "@/core/actions/registry";
import { Button, Tip } from "@/ui/Button";
import { Empty, Notice } from "@/ui/Status";
import { SchemaForm } from "../values/SchemaForm";
import { propertiesOf, type Schema } from "../values/schema";
import { isUnderWay } from "./marks";
import { useCancel } from "./queries";
import styles from "./Runs.module.css";
import type { Test } from "./useTest";

const FillForm = lazy(() => import("./FillForm"));

/** Sends the form, or cancels the run that is under way. */
export function TestButton({ test, word, enabled = true }: { test: Test; word: string; enabled?: boolean }) {
  const { run, start, form } = test;
  const cancel = useCancel();
  const underWay = isUnderWay(run?.status);
  const stop = () => run && cancel.mutate(run.id);
  const submit = () => form.current?.requestSubmit();
  useAction("pipeline.run", submit, enabled && !underWay && !start.isPending);
  useAction("pipeline.stop", stop, underWay);
  return (
    <Tip
      label={underWay ? "Stop this run" : "With the inputs in the form"}
      shortcut={underWay ? undefined : shortcutLabel("pipeline.run")}
    >
      {underWay ? (
        <Button icon={Square} onPress={stop}>
          Cancel
        </Button>
      ) : (
        <Button
          variant="primary"
          icon={Play}
          isDisabled={!enabled}
          isPending={start.isPending}
          onPress={submit}
        >
          {word}
        </Button>
      )}
    </Tip>
  );
}

interface FormProps {
  test: Test;
  schema: Schema | undefined;
  /** Says why there are no fields, if there are none. */
  hint: ReactNode;
}

export function TestForm({ test, schema, hint }: FormProps) {
  const { start, inputs, setInputs, form } = test;
  return (
    <section className={styles.pane} aria-label="Inputs">
      <div className={styles.bar}>
        <h2>Inputs</h2>
      </div>
      <div className={styles.inputs}>
        {typeof schema?.prompt_for_ai === "string" && propertiesOf(schema).length > 0 && (
          <div className={styles.filling}>
            <Suspense>
              <FillForm test={test} schema={schema} />
            </Suspense>
          </div>
        )}
        <SchemaForm
          ref={form}
          label="Inputs of the run"
          schema={schema}
          values={inputs}
          onChange={setInputs}
          onSubmit={(inputs) => start.mutate({ inputs })}
        >
          {propertiesOf(schema).length === 0 && <p className="muted">{hint}</p>}
          {start.error && <Notice tone="danger">{start.error.message}</Notice>}
          <input type="submit" hidden />
        </SchemaForm>
      </div>
    </section>
  );
}

export function NotRun({ word, children }: { word: string; children: string }) {
  return (
    <div className={styles.pane}>
      <Empty icon={Play} title={`Press ${word}, or ${shortcutLabel("pipeline.run")}`}>
        {children}
      </Empty>
    </div>
  );
}
