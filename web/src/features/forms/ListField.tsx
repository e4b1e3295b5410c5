import { Plus } from "lucide-react";
import { Button } from "@/ui/Button";
import { Cell } from "./Cell";
import type { ControlProps } from "./context";
import styles from "./Form.module.css";
import { Items } from "./Items";
import { ChooserButton, ColumnChooser } from "./pickers";
import { columnIn, withColumns } from "./rows";

/** Several values of one kind. Plain columns are ticked off a list. */
export function ListField({ control, ...field }: ControlProps) {
  const [part = control] = control.parts ?? [];
  const items = field.value.items ?? [];
  const names = items.map(columnIn);
  const chooser = (shown?: string) => (
    <ColumnChooser
      label={control.label}
      table={part.table}
      multiple
      selected={names}
      onChoose={(chosen, ticked) => field.onChange(withColumns(field.value, chosen, ticked, false))}
    >
      <ChooserButton
        label={control.label}
        value={shown}
        placeholder={control.placeholder ?? "Choose columns"}
      />
    </ColumnChooser>
  );
  // Code among the columns, or a column that is at fault, needs a row to be mended in.
  const plain =
    items.every(({ as, text }) => text && !as) && field.problems.every(({ path }) => path.length === 0);
  const isColumns = part.kind === "column";
  return (
    <>
      {isColumns && (
        <div className={styles.cell} data-kind="column">
          {chooser(names.filter(Boolean).join(", "))}
        </div>
      )}
      {!(isColumns && plain) && (
        <Items
          {...field}
          noun={control.noun}
          draw={(item) => <Cell {...item} control={part} />}
          adders={(add) => (
            <Button variant="quiet" icon={Plus} onPress={() => add({})}>
              Add {control.noun}
            </Button>
          )}
        />
      )}
    </>
  );
}
