import { Plus, X } from "lucide-react";
import { type ClipboardEvent, useState } from "react";
import { Input } from "react-aria-components";
import type { FormValue } from "@/api/schema";
import { Button, IconButton } from "@/ui/Button";
import { type ControlProps, problemsOf, withItem } from "./context";
import styles from "./Form.module.css";
import { Problems } from "./Problems";
import { OptionPicker } from "./pickers";

// A column's items are its name, its type, and then its cells.
const firstCell = 2;
const rowsAtATime = 50;

const range = (length: number) => Array.from({ length }, (_, i) => i);

/** A small table to type or paste into. */
export function TableField({ control, value, problems, onChange }: ControlProps) {
  const [limit, setLimit] = useState(rowsAtATime);
  const columns = value.items?.length ? value.items : [{ items: [{}, {}, {}] }];
  const heightOf = (all: FormValue[]) => Math.max(firstCell, ...all.map(({ items = [] }) => items.length));
  const height = heightOf(columns);

  function set(changed: FormValue[], typing?: boolean, length = heightOf(changed)) {
    onChange(
      { items: changed.map(({ items = [] }) => ({ items: range(length).map((i) => items[i] ?? {}) })) },
      typing,
    );
  }
  const setCell = (x: number, y: number, cell: FormValue, typing?: boolean) =>
    set(columns.with(x, withItem(columns[x] ?? {}, y, cell)), typing);

  /** Spreads cells that were copied from a spreadsheet, from here to the right and down. */
  function paste(event: ClipboardEvent, x: number, y: number) {
    const copied = event.clipboardData.getData("text/plain").replace(/\r?\n$/, "");
    if (!/[\t\n]/.test(copied)) return;
    event.preventDefault();
    const changed = columns.map(({ items = [] }) => ({ items: [...items] }));
    copied.split(/\r?\n/).forEach((line, down) => {
      const at = y === 0 && down > 0 ? firstCell + down - 1 : y + down;
      line.split("\t").forEach((text, across) => {
        const column = changed[x + across] ?? { items: [] };
        column.items[at] = { text };
        changed[x + across] = column;
      });
    });
    set(changed);
  }

  function input(x: number, y: number, label: string, placeholder?: string) {
    const cell = columns[x]?.items?.[y] ?? {};
    return (
      <Input
        className={styles.input}
        aria-label={label}
        aria-invalid={problemsOf(problemsOf(problems, x), y).some(({ severity }) => severity === "error")}
        data-code={cell.as}
        placeholder={placeholder}
        spellCheck={false}
        value={cell.text ?? ""}
        onChange={({ target }) =>
          setCell(x, y, { as: target.value ? cell.as : undefined, text: target.value }, true)
        }
        onPaste={(event) => paste(event, x, y)}
      />
    );
  }

  const xs = range(columns.length);
  const rows = height - firstCell;
  return (
    <>
      <div className={styles.table} data-kind="table">
        <table>
          <thead>
            <tr>
              {xs.map((x) => (
                <th key={x} scope="col">
                  <div className={styles.operand}>
                    {input(x, 0, `Name of column ${x + 1}`, "Name")}
                    <IconButton
                      icon={X}
                      label={`Remove column ${x + 1}`}
                      onPress={() => set(columns.toSpliced(x, 1))}
                    />
                  </div>
                  <OptionPicker
                    label={`Type of column ${x + 1}`}
                    options={control.options ?? []}
                    value={columns[x]?.items?.[1]?.text}
                    onChange={(text) => setCell(x, 1, { text })}
                  />
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {range(Math.min(rows, limit)).map((y) => (
              <tr key={y}>
                {xs.map((x) => (
                  <td key={x}>{input(x, y + firstCell, `Row ${y + 1}, column ${x + 1}`)}</td>
                ))}
                <td>
                  <IconButton
                    icon={X}
                    label={`Remove row ${y + 1}`}
                    onPress={() =>
                      set(columns.map(({ items }) => ({ items: items?.toSpliced(y + firstCell, 1) })))
                    }
                  />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      <div className={styles.adders}>
        {rows > limit && <Button onPress={() => setLimit(limit + rowsAtATime)}>Show more rows</Button>}
        <Button
          variant="quiet"
          icon={Plus}
          onPress={() => {
            setLimit(Math.max(limit, rows + 1));
            set(columns, false, height + 1);
          }}
        >
          Add row
        </Button>
        <Button variant="quiet" icon={Plus} onPress={() => set([...columns, {}])}>
          Add column
        </Button>
      </div>
      <Problems problems={problems.filter(({ path }) => path.length > 0)} />
    </>
  );
}
