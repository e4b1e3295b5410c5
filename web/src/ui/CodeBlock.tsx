import styles from "./CodeBlock.module.css";

interface Props {
  label: string;
  text: string;
  /** Numbers the lines, and marks this one (counted from 1). */
  faultyLine?: number;
}

/** Text shown exactly as it is. */
export function CodeBlock({ label, text, faultyLine }: Props) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section className={styles.block} aria-label={label} tabIndex={0}>
      <pre>{faultyLine ? numbered(text, faultyLine) : text}</pre>
    </section>
  );
}

function numbered(text: string, faultyLine: number) {
  return text
    .trimEnd()
    .split("\n")
    .map((line, index) => {
      const number = index + 1;
      const Line = number === faultyLine ? "mark" : "span";
      return (
        <Line key={number} className={styles.line} data-number={number} data-tone="danger">
          {line}
        </Line>
      );
    });
}
