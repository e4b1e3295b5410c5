import type { ReactNode } from "react";
import { CopyButton } from "@/ui/CopyButton";
import styles from "./Prose.module.css";

interface Props {
  title?: string;
  text: string;
  copyLabel?: string;
  actions?: ReactNode;
  /** What to show in place of the text. */
  children?: ReactNode;
}

/** Code, or what it draws, with a button that copies the code. */
export function Listing({ title, text, copyLabel = "Copy the code", actions, children }: Props) {
  return (
    <div className={styles.listing}>
      <div className={styles.caption}>
        <span className="truncate spacer">{title}</span>
        {actions}
        <CopyButton label={copyLabel} text={text} />
      </div>
      {children || <pre>{text}</pre>}
    </div>
  );
}
