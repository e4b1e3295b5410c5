import type { ReactNode } from "react";
import styles from "./Page.module.css";

interface PageProps {
  title: string;
  /** A few muted words after the title, such as a count. */
  note?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** Fills the place beside the sidebar, under a bar with its title. */
export function Page({ title, note, actions, children }: PageProps) {
  return (
    <main className={styles.page}>
      <header className={styles.bar}>
        <h1>{title}</h1>
        <span className="muted spacer">{note}</span>
        {actions}
      </header>
      {children}
    </main>
  );
}
