import { ProgressBar as AriaProgressBar, Label } from "react-aria-components";
import styles from "./ProgressBar.module.css";

interface Props {
  label: string;
  value: number;
  /** 0 while the work has no measure. */
  max: number;
  /** The value in words. */
  detail?: string;
}

export function ProgressBar({ label, value, max, detail }: Props) {
  return (
    <AriaProgressBar
      className={styles.progress}
      value={value}
      maxValue={max || 1}
      isIndeterminate={!max}
      valueLabel={detail}
    >
      {({ percentage, isIndeterminate }) => (
        <>
          <Label>{label}</Label>
          <span className={styles.detail}>{detail}</span>
          <span className={styles.track}>
            <span data-waiting={isIndeterminate} style={{ width: `${percentage ?? 100}%` }} />
          </span>
        </>
      )}
    </AriaProgressBar>
  );
}
