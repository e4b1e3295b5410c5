import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { Checkbox, type CheckboxProps } from "react-aria-components";
import styles from "./Review.module.css";

export function Tick({ children, ...props }: CheckboxProps & { children: ReactNode }) {
  return (
    <Checkbox {...props} className={styles.tick}>
      <Check />
      {children}
    </Checkbox>
  );
}
