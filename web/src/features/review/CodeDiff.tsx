import type { Line } from "@/api/schema";
import styles from "./Diff.module.css";

const looks = {
  added: { Text: "ins", sign: "+", tone: "success" },
  removed: { Text: "del", sign: "−", tone: "danger" },
  kept: { Text: "span", sign: "", tone: undefined },
} as const;

/** The changed lines of the code, with a little of what is around them. */
export function CodeDiff({ lines, label = "Code changes" }: { lines: Line[]; label?: string }) {
  if (lines.length === 0) return <p className="muted">The code is the same.</p>;
  return (
    <section className={styles.code} aria-label={label}>
      {lines.map(({ kind, text, before, after }, index) => {
        const { Text, sign, tone } = looks[kind];
        const previous = lines[index - 1];
        const skips = kind === "kept" && previous?.kind === "kept" && after !== (previous.after ?? 0) + 1;
        return (
          <div
            key={`${before} ${after}`}
            className={styles.line}
            data-tone={tone}
            data-skips={skips || undefined}
          >
            <span aria-hidden>{after ?? before}</span>
            <span aria-hidden>{sign}</span>
            <Text>{text}</Text>
          </div>
        );
      })}
    </section>
  );
}
