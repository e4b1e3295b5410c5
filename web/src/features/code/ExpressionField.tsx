import { lazy, Suspense } from "react";
import type { Span } from "@/api/schema";
import styles from "./ExpressionField.module.css";

export interface ExpressionFieldProps {
  label: string;
  value: string;
  onChange(text: string): void;
  /** Called on leaving the field, and on Enter. */
  onBlur?(): void;
  /** The step that the code belongs to. */
  node: string;
  /**
   * The parameter that the code is, or is an item of, as in a step's settings. With it the field
   * checks its own code; without it the code is completed as an expression over the step's input.
   */
  param?: string;
  language?: "expression" | "formula" | "sql" | "python";
  /** Findings that the field cannot make itself. Their spans are in `value`. */
  problems?: { span: Span; message: string }[];
  placeholder?: string;
  readOnly?: boolean;
  autoFocus?: boolean;
}

const FieldEditor = lazy(() => import("./FieldEditor"));

/** One piece of a step's code, with completion, hover and diagnostics. */
export function ExpressionField(props: ExpressionFieldProps) {
  return (
    <div className={styles.field}>
      <Suspense fallback={<div className={styles.waiting}>{props.value}</div>}>
        <FieldEditor {...props} />
      </Suspense>
    </div>
  );
}
