import type { ReactNode } from "react";
import styles from "./Section.module.css";

interface Props {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

/** A part of a settings page: a title, what it is for, and what can be added to it. */
export function Section({ title, lead, actions, children }: Props) {
  return (
    <div className={styles.section}>
      <header>
        <div className="spacer">
          <h2>{title}</h2>
          {lead && <p className="muted">{lead}</p>}
        </div>
        {actions}
      </header>
      {children}
    </div>
  );
}
