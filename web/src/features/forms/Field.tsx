import { SquareFunction } from "lucide-react";
import { useId } from "react";
import type { FormField } from "@/api/schema";
import { IconButton } from "@/ui/Button";
import { Switch } from "@/ui/Checkbox";
import { useEditor } from "../editor/context";
import { Cell } from "./Cell";
import { ConditionsField } from "./ConditionsField";
import { FieldContext } from "./context";
import styles from "./Form.module.css";
import { ListField } from "./ListField";
import { Problems } from "./Problems";
import { RowsField } from "./RowsField";
import { TableField } from "./TableField";
import { type LoadedForm, useField } from "./useForm";

const containers = { list: ListField, rows: RowsField, conditions: ConditionsField, table: TableField };

/** One setting: its label, its control, and what is wrong with it. */
export function Field({ node, form, field }: { node: string; form: LoadedForm; field: FormField }) {
  const { editable } = useEditor();
  const { flush, ...props } = useField(node, field, form.source);
  const { value, problems, onChange } = props;
  const { control } = field;
  const labelId = useId();
  const Container = containers[control.kind as keyof typeof containers];
  const Control = Container ?? Cell;
  const isFormula = value.as === "formula";
  const isSwitch = control.kind === "switch" && !isFormula;
  const help = control.options?.find(({ id }) => id === value.text)?.help ?? field.help;
  const plain = field.value.as ? {} : field.value;

  return (
    <FieldContext value={{ node, field: field.id, tables: form.tables, readOnly: !editable, flush }}>
      <fieldset
        className={styles.field}
        aria-labelledby={labelId}
        onBlur={flush}
        data-lacking={problems.length > 0 || undefined}
      >
        <div className={styles.heading}>
          {isSwitch ? (
            <Switch
              isSelected={value.text === "True"}
              onChange={(on) => onChange({ text: on ? "True" : "False" })}
            >
              <span id={labelId}>{control.label}</span>
            </Switch>
          ) : (
            <span id={labelId} className={styles.label}>
              {control.label}
            </span>
          )}
          {!Container && control.kind !== "formula" && (
            <IconButton
              icon={SquareFunction}
              label="Use a formula"
              aria-pressed={isFormula}
              onPress={() => onChange(isFormula ? plain : { as: "formula", text: value.text && field.code })}
            />
          )}
        </div>
        {!isSwitch && <Control {...props} control={control} />}
        <Problems problems={problems.filter(({ path }) => path.length === 0)} />
        {help && <p className={styles.help}>{help}</p>}
      </fieldset>
    </FieldContext>
  );
}
