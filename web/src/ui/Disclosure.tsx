import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Disclosure as AriaDisclosure, Button, DisclosurePanel } from "react-aria-components";
import styles from "./Disclosure.module.css";

interface Props {
  title: ReactNode;
  defaultExpanded?: boolean;
  children: ReactNode;
}

/** A section that can be collapsed. It renders its content only while open. */
export function Disclosure({ title, defaultExpanded, children }: Props) {
  return (
    <AriaDisclosure className={styles.disclosure} defaultExpanded={defaultExpanded}>
      {({ isExpanded }) => (
        <>
          <Button slot="trigger" className={styles.trigger}>
            <ChevronRight />
            {title}
          </Button>
          <DisclosurePanel>{isExpanded && <div className={styles.content}>{children}</div>}</DisclosurePanel>
        </>
      )}
    </AriaDisclosure>
  );
}
