import { Columns3, ListFilter, Plus, SquareFunction, Type, X } from "lucide-react";
import { useState } from "react";
import type { FormValue } from "@/api/schema";
import { hasServer } from "@/core/host";
import { Button, IconButton } from "@/ui/Button";
import { MenuItem } from "@/ui/Menu";
import { Segmented } from "@/ui/Segmented";
import { Cell } from "./Cell";
import { type ControlProps, familyOf, fitting, problemsOf, useFieldScope, withItem } from "./context";
import styles from "./Form.module.css";
import { type Item, Items } from "./Items";
import { OptionPicker } from "./pickers";
import { ValueChooser } from "./ValueChooser";

const many = -1;

/** A group of conditions, of which all or any must hold. */
export function ConditionsField({ control, nested, ...group }: ControlProps & { nested?: boolean }) {
  const { value, onChange } = group;
  const inner: FormValue = { as: "group", text: value.text === "any" ? "all" : "any", items: [{}, {}] };
  return (
    <div className={nested ? styles.nested : styles.items}>
      {(value.items?.length ?? 0) > 1 && (
        <div className={styles.adders}>
          <Segmented
            label="How many must hold"
            options={{ all: "All of these", any: "Any of these" }}
            value={value.text === "any" ? "any" : "all"}
            onChange={(text) => onChange({ ...value, text })}
          />
        </div>
      )}
      <Items
        {...group}
        noun={control.noun}
        blank={{}}
        draw={(item) => <Condition {...item} control={control} />}
        menu={(item) => item.value.as !== "group" && <ConditionMenu {...item} />}
        adders={(add) => (
          <>
            <Button variant="quiet" icon={Plus} onPress={() => add({})}>
              Add condition
            </Button>
            {!nested && (
              <Button variant="quiet" icon={Plus} onPress={() => add(inner)}>
                Add group
              </Button>
            )}
          </>
        )}
      />
    </div>
  );
}

function ConditionMenu({ value, onChange }: Item) {
  if (value.as === "formula") {
    return (
      <MenuItem icon={ListFilter} onAction={() => onChange({})}>
        Use a column and a test
      </MenuItem>
    );
  }
  const [column = {}, ...operands] = value.items ?? [];
  const compareWith = (as?: FormValue["as"]) => () =>
    onChange({ ...value, items: [column, ...operands.map(() => ({ as }))] });
  const isDisabled = operands.length === 0;
  return (
    <>
      <MenuItem icon={Type} isDisabled={isDisabled} onAction={compareWith()}>
        Compare with a value
      </MenuItem>
      <MenuItem icon={Columns3} isDisabled={isDisabled} onAction={compareWith("column")}>
        Compare with a column
      </MenuItem>
      <MenuItem icon={SquareFunction} isDisabled={isDisabled} onAction={compareWith("formula")}>
        Compare with a formula
      </MenuItem>
      <MenuItem icon={SquareFunction} onAction={() => onChange({ as: "formula" })}>
        Use a formula for it all
      </MenuItem>
    </>
  );
}

function Condition(props: ControlProps) {
  const { control, value, problems, onChange } = props;
  const table = useFieldScope().tables[control.table ?? 0];
  const [added, setAdded] = useState<number>();
  if (value.as === "group") return <ConditionsField {...props} nested />;
  if (value.as === "formula") return <Cell {...props} control={{ kind: "formula", label: "Condition" }} />;

  const [column = {}, ...operands] = value.items ?? [];
  const family = familyOf(table, column);
  const countOf = (id?: string) => control.options?.find((test) => test.id === id)?.operands ?? 0;
  const listed = countOf(value.text) === many;

  function setTest(text: string | undefined, subject: FormValue, kept: FormValue[]) {
    if (text !== value.text) setAdded(undefined);
    const length = countOf(text) === many ? Math.max(kept.length, 1) : countOf(text);
    onChange({ text, items: [subject, ...Array.from({ length }, (_, i) => kept[i] ?? {})] });
  }
  function setColumn(chosen: FormValue, typing?: boolean) {
    const next = familyOf(table, chosen);
    if (value.text && next === family) onChange(withItem(value, 0, chosen), typing);
    else setTest(fitting(control.options, next)[0]?.id, chosen, []);
  }
  function choose(texts: string[], ticked: boolean) {
    const others = listed ? operands.filter(({ as, text }) => as || (text && !texts.includes(text))) : [];
    setTest(value.text, column, [...others, ...(ticked ? texts.map((text) => ({ text })) : [])]);
  }
  const hasValues = hasServer && family === "text" && (listed || (operands.length === 1 && !operands[0]?.as));
  const values = hasValues && (
    <ValueChooser
      slot={control.table ?? 0}
      column={table?.columns.findIndex(({ name }) => name === column.text) ?? 0}
      multiple={listed}
      selected={operands.flatMap(({ as, text }) => (text && !as ? text : []))}
      onChoose={choose}
    />
  );

  return (
    <>
      <Cell
        control={{ kind: "column", label: "Column", table: control.table }}
        value={column}
        problems={problemsOf(problems, 0)}
        onChange={setColumn}
      />
      {value.text && (
        <div className={styles.cell}>
          <OptionPicker
            label="Test"
            value={value.text}
            options={fitting(control.options, family)}
            onChange={(text) => setTest(text, column, operands)}
          />
        </div>
      )}
      {operands.map((operand, i) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: an operand is known only by its place
        <div key={i} className={styles.operand}>
          <Cell
            control={{ kind: "literal", label: i ? `Value ${i + 1}` : "Value", table: control.table }}
            family={family}
            autoFocus={i === added}
            value={operand}
            problems={problemsOf(problems, i + 1)}
            onChange={(cell, typing) => onChange(withItem(value, i + 1, cell), typing)}
          />
          {!listed && values}
          {listed && operands.length > 1 && (
            <IconButton
              icon={X}
              label={`Remove value ${i + 1}`}
              onPress={() => setTest(value.text, column, operands.toSpliced(i, 1))}
            />
          )}
        </div>
      ))}
      {listed && values}
      {listed && (
        <IconButton
          icon={Plus}
          label="Add value"
          onPress={() => {
            setAdded(operands.length);
            setTest(value.text, column, [...operands, {}]);
          }}
        />
      )}
    </>
  );
}
