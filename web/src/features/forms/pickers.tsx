import { useQuery } from "@tanstack/react-query";
import { ChevronDown } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { Button, ListBox, ListBoxItem, Popover, Select, SelectValue, Text } from "react-aria-components";
import type { FormOption } from "@/api/schema";
import { typeLabel } from "@/core/columns";
import { hasServer } from "@/core/host";
import { Chooser } from "@/ui/Chooser";
import menu from "@/ui/Menu.module.css";
import { filesQuery } from "../files/queries";
import { useFieldScope } from "./context";
import styles from "./Form.module.css";

export interface PickerProps {
  label: string;
  value?: string;
  placeholder?: string;
  invalid?: boolean;
  onChange(value: string): void;
}

/** Opens a Chooser, and shows what is chosen. */
export function ChooserButton({ label, value, placeholder, invalid }: Omit<PickerProps, "onChange">) {
  return (
    <Button
      className={styles.select}
      aria-label={`${label}: ${value || placeholder}`}
      data-invalid={invalid || undefined}
    >
      <span className={value ? "truncate" : "truncate muted"}>{value || placeholder}</span>
      <ChevronDown />
    </Button>
  );
}

type ColumnChooserProps = Omit<ComponentProps<typeof Chooser>, "choices"> & {
  table?: number;
  children: ReactNode;
};

export function ColumnChooser({ table = 0, ...props }: ColumnChooserProps) {
  const { columns = [], open } = useFieldScope().tables[table] ?? {};
  return (
    <Chooser
      {...props}
      allowsOther={open}
      empty={open ? "The columns are not known yet. Type a name." : "No column matches"}
      choices={() => columns.map(({ name, type }) => ({ id: name, label: name, detail: typeLabel(type) }))}
    />
  );
}

export function ColumnPicker({
  table,
  onChange,
  placeholder = "Column",
  ...shown
}: PickerProps & { table?: number }) {
  return (
    <ColumnChooser
      label={shown.label}
      table={table}
      selected={shown.value ? [shown.value] : []}
      onChoose={([name = ""]) => onChange(name)}
    >
      <ChooserButton {...shown} placeholder={placeholder} />
    </ColumnChooser>
  );
}

/** One of the data folder's files, or any path or pattern. */
export function FileChooser({ format, onChange, ...shown }: PickerProps & { format?: string }) {
  const { data: files = [] } = useQuery({ ...filesQuery, enabled: hasServer });
  const fitting = files.filter((file) => file.format === format);
  return (
    <Chooser
      label={shown.label}
      allowsOther
      empty="No such file yet. Drop one on the page, or type a path."
      choices={() => fitting.map(({ name }) => ({ id: name, label: name }))}
      selected={shown.value ? [shown.value] : []}
      onChoose={([name = ""]) => onChange(name)}
    >
      <ChooserButton {...shown} placeholder="Choose a file" />
    </Chooser>
  );
}

// An option's id may be empty, and a key may not.
const keyOf = (id: string) => `=${id}`;

export function OptionPicker({
  label,
  value = "",
  invalid,
  options,
  onChange,
}: PickerProps & { options: FormOption[] }) {
  const chosen = options.find(({ id }) => id === value);
  return (
    <Select
      aria-label={label}
      isInvalid={invalid}
      value={chosen ? keyOf(value) : null}
      onChange={(key) => onChange(String(key).slice(1))}
    >
      <Button className={styles.select} data-invalid={invalid || undefined}>
        <SelectValue className={chosen ? "truncate" : "truncate muted"}>
          {chosen?.label ?? (value || label)}
        </SelectValue>
        <ChevronDown />
      </Button>
      <Popover className={menu.popover} offset={4}>
        <ListBox className={menu.menu}>
          {options.map(({ id, label, help }) => (
            <ListBoxItem key={id} id={keyOf(id)} textValue={label} className={styles.option}>
              <Text slot="label">{label}</Text>
              {help && <Text slot="description">{help}</Text>}
            </ListBoxItem>
          ))}
        </ListBox>
      </Popover>
    </Select>
  );
}
