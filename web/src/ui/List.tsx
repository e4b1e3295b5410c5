import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import styles from "./List.module.css";

/** A titled part of the sidebar. */
export function ListSection({
  title,
  action,
  children,
}: {
  title: string;
  action: ReactNode;
  children: ReactNode;
}) {
  return (
    <section className={styles.section} aria-label={title}>
      <div className={styles.heading}>
        <h2>{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}

interface RowProps {
  /** Shown while the row is hovered or holds the focus. */
  actions?: ReactNode;
  /** One link or button, which fills the row. */
  children: ReactNode;
}

export function ListRow({ actions, children }: RowProps) {
  return (
    <div className={styles.row}>
      {children}
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  );
}

/** Stands in for rows that could not be loaded. */
export function ListFailure({ error, retry }: { error: Error; retry(): unknown }) {
  return (
    <ListRow>
      <button type="button" className="muted" title={error.message} onClick={() => retry()}>
        <TriangleAlert /> Not loaded. Try again
      </button>
    </ListRow>
  );
}
