import { ChevronDown } from "lucide-react";
import {
  Select as AriaSelect,
  Button,
  FieldError,
  Label,
  ListBox,
  ListBoxItem,
  Popover,
  SelectValue,
  Text,
} from "react-aria-components";
import styles from "./Field.module.css";
import menu from "./Menu.module.css";

interface SelectProps {
  label: string;
  options: { id: string; label: string }[];
  value: string;
  onChange: (id: string) => void;
  description?: string;
  /** For a place that already says what is chosen, such as a table's column. */
  hideLabel?: boolean;
  isRequired?: boolean;
}

export function Select({ label, options, value, onChange, description, hideLabel, isRequired }: SelectProps) {
  return (
    <AriaSelect
      className={styles.field}
      isRequired={isRequired}
      value={value}
      onChange={(id) => onChange(String(id))}
      aria-label={hideLabel ? label : undefined}
    >
      {!hideLabel && <Label className={styles.label}>{label}</Label>}
      <Button className={styles.select}>
        <SelectValue />
        <ChevronDown />
      </Button>
      {description && (
        <Text slot="description" className={styles.description}>
          {description}
        </Text>
      )}
      <FieldError className={styles.error} />
      <Popover className={menu.popover} offset={4}>
        <ListBox className={menu.menu} items={options}>
          {(option) => <ListBoxItem className={menu.item}>{option.label}</ListBoxItem>}
        </ListBox>
      </Popover>
    </AriaSelect>
  );
}
