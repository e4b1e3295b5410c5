import { ChevronDown } from "lucide-react";
import {
  ComboBox as AriaComboBox,
  Button,
  Input,
  Label,
  ListBox,
  ListBoxItem,
  Popover,
  Text,
} from "react-aria-components";
import styles from "./Field.module.css";
import menu from "./Menu.module.css";

interface Props {
  label: string;
  options: string[];
  value: string;
  onChange(value: string): void;
  description?: string;
  placeholder?: string;
  isRequired?: boolean;
}

/** Any text, with some to choose from. */
export function ComboBox({ label, options, value, onChange, description, placeholder, isRequired }: Props) {
  return (
    <AriaComboBox
      className={styles.field}
      allowsCustomValue
      inputValue={value}
      onInputChange={onChange}
      isRequired={isRequired}
    >
      <Label className={styles.label}>{label}</Label>
      <div className={styles.combo}>
        <Input className={styles.input} placeholder={placeholder} spellCheck={false} />
        {options.length > 0 && (
          <Button>
            <ChevronDown />
          </Button>
        )}
      </div>
      {description && (
        <Text slot="description" className={styles.description}>
          {description}
        </Text>
      )}
      <Popover className={menu.popover} offset={4}>
        <ListBox className={menu.menu}>
          {options.map((option) => (
            <ListBoxItem key={option} id={option} className={menu.item}>
              {option}
            </ListBoxItem>
          ))}
        </ListBox>
      </Popover>
    </AriaComboBox>
  );
}
