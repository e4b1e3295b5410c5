import { ChevronDown } from "lucide-react";
import {
  Select as AriaSelect,
  TextField as AriaTextField,
  Button,
  FieldError,
  Input,
  Label,
  ListBox,
  ListBoxItem,
  Popover,
  SelectValue,
  Text,
  TextArea,
  type TextFieldProps,
} from "react-aria-components";
import styles from "./Field.module.css";
import menu from "./Menu.module.css";

interface TextProps extends TextFieldProps {
  label: string;
  description?: string;
  placeholder?: string;
  /** Puts the label beside a compact input. */
  inline?: boolean;
  /** Takes several lines, and shows this many. */
  rows?: number;
}

export function TextField({ label, description, placeholder, inline, rows, ...props }: TextProps) {
  return (
    <AriaTextField {...props} className={inline ? styles.inline : styles.field}>
      <Label className={styles.label}>{label}</Label>
      {rows ? (
        <TextArea className={styles.area} rows={rows} placeholder={placeholder} spellCheck={false} />
      ) : (
        <Input className={styles.input} placeholder={placeholder} spellCheck={false} />
      )}
      {description && (
        <Text slot="description" className={styles.description}>
          {description}
        </Text>
      )}
      <FieldError className={styles.error} />
    </AriaTextField>
  );
}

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
