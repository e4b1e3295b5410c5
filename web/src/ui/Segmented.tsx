import { ToggleButton, ToggleButtonGroup } from "react-aria-components";
import styles from "./Segmented.module.css";

interface Props<T extends string> {
  label: string;
  options: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
}

/** A choice of one among a few views. */
export function Segmented<T extends string>({ label, options, value, onChange }: Props<T>) {
  return (
    <ToggleButtonGroup
      aria-label={label}
      className={styles.group}
      disallowEmptySelection
      selectedKeys={[value]}
    >
      {(Object.keys(options) as T[]).map((id) => (
        <ToggleButton key={id} id={id} className={styles.option} onPress={() => onChange(id)}>
          {options[id]}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
