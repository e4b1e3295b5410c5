import { useEditor } from "../editor/context";
import styles from "./Review.module.css";
import { Warning } from "./Warning";
import { useChecks } from "./warnings";

/** The warnings about the selected step, or else the whole draft. A review lists its own. */
export function StepWarnings() {
  const { selected, reviewing } = useEditor();
  const { warnings, code, outdated } = useChecks();
  const shown = selected ? warnings.filter(({ node }) => node === selected) : warnings;
  if (reviewing || shown.length === 0) return null;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section className={styles.stepWarnings} aria-label="Warnings" tabIndex={0}>
      {shown.map((warning) => (
        <Warning key={warning.node + warning.message} warning={warning} code={outdated ? undefined : code} />
      ))}
    </section>
  );
}
