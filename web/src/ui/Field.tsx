import {
  TextField as AriaTextField,
  FieldError,
  Input,
  Label,
  Text,
  TextArea,
  type TextFieldProps,
} from "react-aria-components";
import styles from "./Field.module.css";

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
