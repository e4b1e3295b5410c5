import { type Node as FlowNode, Handle, type NodeProps, Position } from "@xyflow/react";
import { Flag, Plus, Sparkles } from "lucide-react";
import { memo, use } from "react";
import { perform, useIsEnabled } from "@/core/actions/registry";
import { formatCount } from "@/core/format";
import type { Tone } from "@/ui/Status";
import { portOffset } from "./geometry";
import { hauntingProps } from "./ghosts";
import { iconOf, markOf } from "./looks";
import styles from "./Step.module.css";
import { CardName, StepCard } from "./StepCard";
import { StepText } from "./StepText";
import type { Step } from "./steps";
import { TasksContext } from "./task";

export type StepFlowNode = FlowNode<{ step: Step; tone?: Tone; writing?: "rename" | "describe" }, "step">;

export function StepNode({ data, selected, isConnectable }: NodeProps<StepFlowNode>) {
  return <Card {...data} selected={selected} editable={isConnectable} />;
}

interface Props {
  step: Step;
  editable: boolean;
}

// A step that only moves is not drawn again.
const Card = memo(
  ({ step, writing, selected, editable }: Props & StepFlowNode["data"] & { selected: boolean }) => {
    const begin = use(TasksContext);
    const name = (
      <CardName
        onDoubleClick={(event) => {
          if (!editable || step.outputs.length === 0) return;
          event.stopPropagation();
          begin({ kind: "rename", node: step.id });
        }}
      >
        {step.title}
      </CardName>
    );
    const facts = (
      <>
        {step.activity === "failed" ? <Fix /> : step.columns ? formatCount(step.columns, "column") : null}
        {step.isResult && (
          <span className={styles.result}>
            <Flag /> Result
          </span>
        )}
      </>
    );
    return (
      <StepCard
        {...{ step, selected, facts }}
        icon={iconOf(step)}
        mark={markOf(step)}
        name={writing === "rename" ? <StepText step={step} field="name" /> : name}
        hidesMark={writing === "rename"}
        field={writing === "describe" && <StepText step={step} field="description" />}
      >
        <Inputs step={step} editable={editable} />
        <Outputs step={step} editable={editable} selected={selected} />
      </StepCard>
    );
  },
);

/** The keyboard reaches it by the step's menu. */
function Fix() {
  if (!useIsEnabled("copilot.fix")) return null;
  return (
    <button type="button" tabIndex={-1} className={styles.result} onClick={() => perform("copilot.fix")}>
      <Sparkles /> Fix with AI
    </button>
  );
}

function Inputs({ step: { inputs }, editable }: Props) {
  return inputs.map(({ label, from, isSpare }, slot) => (
    <Handle
      // biome-ignore lint/suspicious/noArrayIndexKey: a slot is its index
      key={slot}
      id={String(slot)}
      type="target"
      position={Position.Top}
      isConnectable={editable}
      className={styles.input}
      style={{ left: portOffset(slot, inputs.length) - 1 }}
      data-state={from ? "linked" : isSpare ? "spare" : "missing"}
      title={inputs.length > 4 ? label : undefined}
    >
      {inputs.length > 1 && inputs.length <= 4 && <span className={styles.label}>{label}</span>}
    </Handle>
  ));
}

/** An output is dragged to connect it, and clicked to add a step after it. */
function Outputs({ step: { id, title, outputs }, editable, selected }: Props & { selected: boolean }) {
  const begin = use(TasksContext);
  return outputs.map(({ label, isUsed, rows }, port) => {
    const caption = [outputs.length > 1 && label, !isUsed && rows !== undefined && formatCount(rows, "row")];
    return (
      <Handle
        // biome-ignore lint/suspicious/noArrayIndexKey: a port is its index
        key={port}
        id={String(port)}
        type="source"
        position={Position.Bottom}
        isConnectable={editable}
        className={styles.output}
        style={{ left: portOffset(port, outputs.length) - 1 }}
        data-state={isUsed ? "linked" : "open"}
        {...(editable && {
          role: "button",
          "aria-label": `Add a step after ${outputs.length > 1 ? label : title}`,
        })}
        {...(editable &&
          !isUsed && { ...hauntingProps({ node: id, port }), tabIndex: selected ? 0 : undefined })}
        onClick={(event) => {
          if (!editable) return;
          event.stopPropagation();
          begin({ kind: "add", site: { after: { node: id, port } } });
        }}
      >
        {editable && <Plus />}
        <span className={styles.label}>{caption.filter(Boolean).join("\n")}</span>
      </Handle>
    );
  });
}
