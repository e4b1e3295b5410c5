import { keysOf } from "@/core/actions/keys";
import type { ActionId } from "@/core/actions/table";
import styles from "./Commands.module.css";

/** An action's shortcut, as key caps. */
export function Keys({ of }: { of: ActionId }) {
  return (
    <span className={styles.keys}>
      {keysOf(of).map((key) => (
        <kbd key={key}>{key}</kbd>
      ))}
    </span>
  );
}
