import { type ReactNode, useState } from "react";
import type { Diff } from "@/api/schema";
import { capitalised } from "@/core/format";
import { Segmented } from "@/ui/Segmented";
import { CodeDiff } from "./CodeDiff";
import styles from "./Review.module.css";

const views = { steps: "Steps", code: "Code" };

interface Props {
  diff: Diff;
  /** What is wrong with the change. */
  findings?: ReactNode;
  /** What it does as a whole. */
  effect?: ReactNode;
  /** The changed steps. */
  children: ReactNode;
}

/** The panel in which a change to a pipeline or a workflow is read, by step or as code. */
export function ReviewFrame({ diff, findings, effect, children }: Props) {
  const [view, setView] = useState<keyof typeof views>("steps");
  return (
    <section className={styles.panel} aria-label="Review">
      <div className={styles.header}>
        <h2 className="spacer">Review</h2>
        <Segmented label="Show" options={views} value={view} onChange={setView} />
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section className={styles.body} aria-label="What changes" tabIndex={0}>
        <div className={styles.overview}>
          <p>{capitalised(diff.summary)}.</p>
          {findings}
          {view === "steps" ? effect : <CodeDiff lines={diff.lines} />}
        </div>
        {view === "steps" && children}
      </section>
    </section>
  );
}
