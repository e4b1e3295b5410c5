import { Columns3, Plus, SquareFunction } from "lucide-react";
import type { FormValue } from "@/api/schema";
import { Button } from "@/ui/Button";
import { MenuItem } from "@/ui/Menu";
import { KeySuggestions } from "../suggest/KeySuggestions";
import { Cell } from "./Cell";
import { type ControlProps, familyOf, fitting, problemsOf, useFieldScope, withItem } from "./context";
import { type Item, Items } from "./Items";
import { ColumnChooser } from "./pickers";
import { columnIn, withCell, withColumns } from "./rows";

/** Rows of a few cells each: sort keys, join keys, summaries, new names, formulas. */
export function RowsField({ control, ...field }: ControlProps) {
  const { tables } = useFieldScope();
  const { parts = [], noun, bulk } = control;
  const table = tables[parts[0]?.table ?? 0];
  const startsWithColumn = parts[0]?.kind === "column";
  // A formula reads best under its name.
  const order = ["formula", "spreadsheet"].includes(parts[0]?.kind ?? "") ? [1, 0] : parts.map((_, i) => i);

  function draw({ value, problems, onChange }: Item) {
    const [column, choice] = value.items ?? [];
    const family = familyOf(table, column);
    const alone = parts[1]?.options?.some(({ id, alone }) => alone && id === choice?.text);
    // A name that the user gave stays.
    function takeNamed(formula: FormValue, name: string, replacedName?: string) {
      const own = choice?.text === replacedName ? undefined : choice?.text;
      onChange({ items: [formula, { text: own || name }] });
    }
    return order.map((i) => {
      const part = parts[i];
      if (!part || (alone && i === 0)) return null;
      return (
        <Cell
          key={i}
          control={{ ...part, options: fitting(part.options, family) }}
          family={part.kind === "literal" ? family : undefined}
          value={value.items?.[i] ?? {}}
          problems={problemsOf(problems, i)}
          onChange={(cell, typing) => onChange(withCell(control, table, value, i, cell), typing)}
          onNamed={i === 0 && parts[1]?.kind === "text" && !choice?.as ? takeNamed : undefined}
        />
      );
    });
  }

  function menu({ value, onChange }: Item) {
    const isFormula = value.items?.[0]?.as === "formula";
    return (
      <MenuItem
        icon={isFormula ? Columns3 : SquareFunction}
        onAction={() => onChange(withItem(value, 0, isFormula ? {} : { as: "formula" }))}
      >
        {isFormula ? "Use a column" : "Use a formula"}
      </MenuItem>
    );
  }

  const rows = field.value.items ?? [];
  const used = new Set(rows.map(columnIn));
  const begun = rows.filter(({ items }) => items?.some(({ text }) => text));

  return (
    <>
      <Items
        {...field}
        noun={noun}
        blank={control.needed ? {} : undefined}
        draw={draw}
        menu={startsWithColumn ? menu : undefined}
        adders={(add) => (
          <>
            {bulk && (
              <ColumnChooser
                label={control.label}
                multiple
                selected={[...used]}
                onChoose={(names, ticked) => field.onChange(withColumns(field.value, names, ticked, true))}
              >
                <Button icon={Columns3}>Choose columns</Button>
              </ColumnChooser>
            )}
            <Button
              variant="quiet"
              icon={Plus}
              onPress={() => add(bulk ? { items: [{ as: "formula" }] } : {})}
            >
              Add {bulk ? "formula" : noun}
            </Button>
          </>
        )}
      />
      {(control.suggested || control.measured) && (
        <KeySuggestions
          control={control}
          rows={begun}
          onChoose={(row) => field.onChange({ items: [...begun, row] })}
        />
      )}
    </>
  );
}
