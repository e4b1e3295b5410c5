import { Check } from "lucide-react";
import type { ReactNode } from "react";
import {
  Checkbox as AriaCheckbox,
  Switch as AriaSwitch,
  type CheckboxProps,
  type SwitchProps,
} from "react-aria-components";
import styles from "./Checkbox.module.css";

type Labelled<Props> = Omit<Props, "children" | "className"> & { children?: ReactNode };

export function Checkbox({ children, ...props }: Labelled<CheckboxProps>) {
  return (
    <AriaCheckbox {...props} className={styles.toggle}>
      <span className={styles.box}>
        <Check />
      </span>
      {children}
    </AriaCheckbox>
  );
}

/** A setting that takes effect at once. */
export function Switch({ children, ...props }: Labelled<SwitchProps>) {
  return (
    <AriaSwitch {...props} className={styles.toggle}>
      <span className={styles.track} />
      {children}
    </AriaSwitch>
  );
}
