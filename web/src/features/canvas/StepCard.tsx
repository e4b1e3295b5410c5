import type { LucideIcon } from "lucide-react";
import type { MouseEventHandler, ReactNode } from "react";
import { Badge } from "@/ui/Status";
import type { Mark } from "./looks";
import styles from "./Step.module.css";
import type { Step } from "./steps";

export type CardText = Pick<
  Step,
  "status" | "change" | "problem" | "warning" | "description" | "gist" | "opTitle"
>;

interface Props {
  step: CardText;
  icon: LucideIcon;
  mark?: Mark;
  selected: boolean;
  name: ReactNode;
  /** Leaves the whole first line to the name. */
  hidesMark?: boolean;
  /** Takes the place of the second line. */
  field?: ReactNode;
  /** Ends the third line. */
  facts?: ReactNode;
  children?: ReactNode;
}

/** A step of a pipeline or a workflow, as the canvas shows it. */
export function StepCard({
  step,
  icon: Icon,
  mark,
  selected,
  name,
  hidesMark,
  field,
  facts,
  children,
}: Props) {
  // Three lines: the name, then the two that matter most of trouble, description, settings and operation.
  const [main, minor] = [step.problem ?? step.warning, step.description, step.gist, step.opTitle].filter(
    Boolean,
  );
  return (
    <div className={styles.step} data-tone={mark?.tone} data-change={step.change} data-selected={selected}>
      <div className={styles.title}>
        <Icon />
        {name}
        {mark && !hidesMark && (
          <Badge tone={mark.tone} icon={mark.icon}>
            {mark.word}
          </Badge>
        )}
      </div>
      {field || (
        <div className={styles.gist} data-tone={troubleTone(step)} title={main}>
          {main}
        </div>
      )}
      <div className={styles.facts}>
        <span className="truncate spacer" title={minor}>
          {minor}
        </span>
        {facts}
      </div>
      {children}
    </div>
  );
}

export function CardName({
  children,
  onDoubleClick,
}: {
  children: string;
  onDoubleClick?: MouseEventHandler;
}) {
  return (
    <strong className={styles.name} title={children} onDoubleClick={onDoubleClick}>
      {children}
    </strong>
  );
}

function troubleTone({ problem, warning, status }: CardText) {
  if (problem) return status === "incomplete" ? "warning" : "danger";
  return warning && "warning";
}
