import type { ReactNode } from "react";
import styles from "./NavList.module.css";

/** A column of links, of which the one with `aria-current` stands out. */
export function NavList({ label, children }: { label: string; children: ReactNode }) {
  return (
    <nav className={styles.list} aria-label={label}>
      {children}
    </nav>
  );
}
