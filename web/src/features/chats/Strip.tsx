import type { LucideIcon } from "lucide-react";
import { ToggleButton, ToggleButtonGroup } from "react-aria-components";
import styles from "./Bench.module.css";

interface Props {
  label: string;
  options: { id: string; label: string; title: string; icon: LucideIcon }[];
  value: string;
  onChange(id: string): void;
}

/** A row of things, one of which is on show. It scrolls when they are many. */
export function Strip({ label, options, value, onChange }: Props) {
  return (
    <ToggleButtonGroup
      aria-label={label}
      className={styles.strip}
      disallowEmptySelection
      selectedKeys={[value]}
    >
      {options.map(({ id, label, title, icon: Icon }) => (
        <ToggleButton key={id} id={id} onPress={() => onChange(id)}>
          <Icon />
          <span className="truncate" title={title}>
            {label}
          </span>
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
