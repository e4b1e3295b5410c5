import { createContext, use } from "react";
import type { FormColumn, FormControl, FormOption, FormProblem, FormTable, FormValue } from "@/api/schema";

/** What the controls of one field share. */
interface FieldScope {
  node: string;
  field: string;
  tables: FormTable[];
  readOnly: boolean;
  /** Writes what has been typed without waiting for a pause. */
  flush(): void;
}

export const FieldContext = createContext<FieldScope>({
  node: "",
  field: "",
  tables: [],
  readOnly: true,
  flush() {},
});

export const useFieldScope = () => use(FieldContext);

export type Family = FormColumn["family"];

/** A change that is `typing` is written after a pause, and any other at once. */
export type OnChange = (value: FormValue, typing?: boolean) => void;

export interface ControlProps {
  control: FormControl;
  value: FormValue;
  problems: FormProblem[];
  onChange: OnChange;
}

/** The problems of one item, with paths that start from it. */
export function problemsOf(problems: FormProblem[], index: number): FormProblem[] {
  return problems.flatMap((problem) =>
    problem.path[0] === index ? { ...problem, path: problem.path.slice(1) } : [],
  );
}

export function withItem(value: FormValue, index: number, item: FormValue): FormValue {
  const length = Math.max(index + 1, value.items?.length ?? 0);
  return {
    ...value,
    items: Array.from({ length }, (_, i) => (i === index ? item : (value.items?.[i] ?? {}))),
  };
}

export function familyOf(table: FormTable | undefined, column: FormValue | undefined): Family {
  if (column?.as === "formula") return "unknown";
  return table?.columns.find(({ name }) => name === column?.text)?.family ?? "unknown";
}

export function fitting(options: FormOption[] = [], family: Family): FormOption[] {
  return options.filter((option) => option.for?.includes(family) ?? true);
}
