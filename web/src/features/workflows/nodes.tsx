import type { Node as FlowNode, NodeProps } from "@xyflow/react";
import { memo } from "react";
import { formatCount, formatDuration } from "@/core/format";
import { Badge, type Tone } from "@/ui/Status";
import { CardName, StepCard } from "../canvas/StepCard";
import { type DrawnStep, iconOf } from "./steps";
import styles from "./WorkflowCanvas.module.css";

export type WorkflowNode = FlowNode<{ step: DrawnStep; tone?: Tone }, "step" | "label">;

function factsOf({ record, options }: DrawnStep): string {
  if (!record) return options.join(" · ");
  const { total, retries, started, ended, origin } = record;
  const took = ended && formatDuration(Date.parse(ended) - Date.parse(started));
  return [
    total && formatCount(total, "round"),
    retries && `try ${retries + 1}`,
    origin?.replace("_", " ") ?? took,
  ]
    .filter(Boolean)
    .join(" · ");
}

const Card = memo(({ data: { step }, selected }: NodeProps<WorkflowNode>) => (
  <StepCard
    {...{ step, selected }}
    icon={iconOf(step)}
    mark={step.mark}
    name={<CardName>{step.title}</CardName>}
    facts={<span className="truncate">{factsOf(step)}</span>}
  />
));

/** The head of a branch or a handler, or the workflow's end. */
const Label = memo(({ data: { step }, selected }: NodeProps<WorkflowNode>) => (
  <div
    className={styles.label}
    data-tone={step.mark?.tone}
    data-selected={selected}
    title={step.problem ?? step.warning ?? step.gist}
  >
    <strong className="truncate">{step.title}</strong>
    {step.gist && <code className="truncate">if {step.gist}</code>}
    {step.mark && (
      <Badge tone={step.mark.tone} icon={step.mark.icon}>
        {step.mark.word}
      </Badge>
    )}
  </div>
));

export const nodeTypes = { step: Card, label: Label };
