import { type Node as FlowNode, Handle, type NodeProps, Position } from "@xyflow/react";
import { Flag } from "lucide-react";
import { formatCount } from "@/core/format";
import { Badge } from "@/ui/Status";
import styles from "./Canvas.module.css";
import { iconOf, markOf, titleOf } from "./looks";
import type { Step } from "./steps";

export type StepFlowNode = FlowNode<Step, "step">;

export function StepNode({ data: step, selected }: NodeProps<StepFlowNode>) {
  const { node, problem, isResult } = step;
  const Icon = iconOf(node);
  const mark = markOf(step);
  const output = node.outputs[0];
  const gist = problem ?? (node.description || node.gist);
  return (
    <div className={styles.step} data-tone={mark?.tone} data-change={step.change} data-selected={selected}>
      <Handle type="target" position={Position.Top} isConnectable={false} />
      <div className={styles.title}>
        <Icon />
        <strong className={styles.name}>{titleOf(node)}</strong>
        {mark && (
          <Badge tone={mark.tone} icon={mark.icon}>
            {mark.word}
          </Badge>
        )}
      </div>
      <div className={styles.gist} data-problem={Boolean(problem)} title={gist}>
        {gist}
      </div>
      <div className={styles.facts}>
        <span className="truncate spacer">{node.op}</span>
        {output && !output.open && output.columns.length > 0 && formatCount(output.columns.length, "column")}
        {isResult && (
          <span className={styles.result}>
            <Flag /> Result
          </span>
        )}
      </div>
      <Handle type="source" position={Position.Bottom} isConnectable={false} />
    </div>
  );
}
