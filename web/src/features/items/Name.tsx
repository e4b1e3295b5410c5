import type { LucideIcon } from "lucide-react";
import styles from "./Lists.module.css";

interface Props {
  icon: LucideIcon;
  name: string;
  detail?: string;
  href?: string;
}

/** The first cell of a row in a list of items, folders or forks. */
export function Name({ icon: Icon, name, detail, href }: Props) {
  const Element = href ? "a" : "span";
  return (
    <Element className={styles.name} href={href} title={name}>
      <Icon />
      <span className="truncate">{name}</span>
      {detail && <span className={styles.detail}>{detail}</span>}
    </Element>
  );
}
