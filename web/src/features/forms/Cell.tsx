import { useId } from "react";
import { Input } from "react-aria-components";
import { create } from "zustand";
import type { FormulaIdea, FormValue } from "@/api/schema";
import { ExpressionField } from "../code/ExpressionField";
import { ConnectionPicker, TablePicker } from "../connections/pickers";
import { FormulaSuggestions } from "../suggest/FormulaSuggestions";
import { type ControlProps, type Family, useFieldScope } from "./context";
import styles from "./Form.module.css";
import { ColumnPicker, FileChooser, OptionPicker } from "./pickers";

const examples: Partial<Record<Family, string>> = {
  number: "Number",
  text: "Text",
  date: "YYYY-MM-DD",
  datetime: "YYYY-MM-DD hh:mm",
  time: "hh:mm",
};

const placeholders = { expression: "Formula", formula: "Formula", sql: "SELECT …", python: "Python" };
const languages = { formula: "expression", spreadsheet: "formula", sql: "sql", python: "python" } as const;

/** The formula that had the focus last. Its suggestions stay, so that a click elsewhere moves nothing under it. */
const useLatestFormula = create<string>(() => "");

interface Props extends ControlProps {
  /** That of the column that the value goes with. */
  family?: Family;
  autoFocus?: boolean;
  /** Takes a suggested formula with a name for its result, where the row has a place for one. */
  onNamed?(value: FormValue, name: string, replacedName?: string): void;
}

/** The control for a single value. */
export function Cell({ control, value, problems, onChange, family, autoFocus, onNamed }: Props) {
  const { node, readOnly, flush } = useFieldScope();
  const kind = value.as === "formula" || value.as === "column" ? value.as : control.kind;
  const { label } = control;
  const placeholder = kind === control.kind ? control.placeholder : undefined;
  const invalid = problems.some(({ severity }) => severity === "error");
  const picker = {
    label,
    invalid,
    value: value.text,
    onChange: (text: string) => onChange({ as: value.as, text }),
  };

  const id = useId();
  const active = useLatestFormula((latest) => latest === id);
  // What a column is compared with is no formula over the row.
  const suggests = (kind === "formula" || kind === "spreadsheet") && control.kind !== "literal" && !readOnly;

  function take({ code, name }: FormulaIdea, replaced?: FormulaIdea) {
    const formula: FormValue = { as: kind === "formula" ? kind : undefined, text: code };
    useLatestFormula.setState(id);
    if (name && onNamed) onNamed(formula, name, replaced?.name);
    else onChange(formula);
  }

  function draw() {
    switch (kind) {
      case "formula":
      case "spreadsheet":
      case "sql":
      case "python":
        return (
          <ExpressionField
            label={label}
            node={node}
            param={kind === "formula" ? control.param : undefined}
            language={languages[kind]}
            value={value.text ?? ""}
            placeholder={placeholder ?? placeholders[languages[kind]]}
            readOnly={readOnly}
            problems={problems.flatMap(({ span, message }) => (span ? { span, message } : []))}
            onChange={(text) => onChange({ as: kind === "formula" ? kind : undefined, text }, true)}
            onBlur={flush}
          />
        );
      case "column":
        return <ColumnPicker {...picker} table={control.table} placeholder={placeholder} />;
      case "file":
        return <FileChooser {...picker} format={control.format} />;
      case "connection":
        return <ConnectionPicker {...picker} control={control} />;
      case "database_table":
        return <TablePicker {...picker} control={control} />;
      case "choice":
        return <OptionPicker {...picker} options={control.options ?? []} />;
      default:
        return (
          <Input
            className={styles.input}
            aria-label={label}
            aria-invalid={invalid}
            autoFocus={autoFocus}
            type={family === "date" ? "date" : "text"}
            max={family === "date" ? "9999-12-31" : undefined}
            inputMode={kind === "number" || family === "number" ? "decimal" : undefined}
            spellCheck={false}
            placeholder={placeholder ?? (family && (examples[family] ?? "Value"))}
            value={value.text ?? ""}
            onChange={({ target }) => onChange({ text: target.value }, true)}
            onKeyDown={({ key }) => key === "Enter" && flush()}
          />
        );
    }
  }

  return (
    <div
      className={styles.cell}
      data-kind={kind}
      onFocusCapture={({ target }) => target.isContentEditable && useLatestFormula.setState(id)}
    >
      {draw()}
      {suggests && (active || !value.text) && (
        <FormulaSuggestions code={value.text ?? ""} active={active} onChoose={take} />
      )}
    </div>
  );
}
