import type { Break } from "@/api/schema";
import { capitalised, formatCount } from "@/core/format";
import { pipelineHref, stepHref } from "@/core/route";
import { Notice } from "@/ui/Status";
import shared from "./Files.module.css";
import styles from "./FilesPage.module.css";

/** The errors that a change to a file would cause. Links open in a new tab, so that the question stays. */
export function Breaks({ breaks }: { breaks: Break[] }) {
  const steps = new Set(breaks.map(({ pipeline, node }) => `${pipeline.id} ${node}`));
  const pipelines = new Set(breaks.map(({ pipeline }) => pipeline.id));
  return (
    <Notice tone="danger">
      <strong>
        This breaks {formatCount(steps.size, "step")} in {formatCount(pipelines.size, "pipeline")}
      </strong>
      <ul className={styles.breaks} aria-label="Steps that break">
        {breaks.map(({ pipeline, node, step, message, hint }) => (
          <li key={`${pipeline.id} ${node} ${message}`}>
            <a
              className={shared.link}
              href={node ? stepHref(pipeline.id, node) : pipelineHref(pipeline.id)}
              target="_blank"
              rel="noopener"
            >
              {pipeline.path}
              {step && ` › ${step}`}
            </a>
            <p>
              {capitalised(message)}. {hint && <span className="muted">{capitalised(hint)}</span>}
            </p>
          </li>
        ))}
      </ul>
    </Notice>
  );
}
