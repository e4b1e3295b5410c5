import { Crosshair } from "lucide-react";
import type { Node, Turn } from "@/api/schema";
import { codeOf } from "@/core/draft/files";
import { Button, IconButton } from "@/ui/Button";
import { Checkbox } from "@/ui/Checkbox";
import { Notice } from "@/ui/Status";
import { useEditor } from "../editor/context";
import { tick, useApprove } from "./actions";
import { ColumnChanges } from "./Columns";
import diffStyles from "./Diff.module.css";
import { ResultEffect, StepCounts } from "./EffectView";
import { useDataEffect } from "./effect";
import { type Proposal, useReview } from "./proposal";
import { ReviewFrame } from "./ReviewFrame";
import { nameOf, namer, StepChange } from "./StepChange";
import { Warning } from "./Warning";
import { useChecks } from "./warnings";

/** A pending change in detail: what it does to the data, to each step and to the code. */
export default function ReviewPanel() {
  const { review, turn } = useReview(useEditor().open.draft);
  if (review?.state !== "ready") return null;
  const diff = review.version.review?.diff ?? review.whole.diff;
  const effect = (
    <>
      {turn?.holds_code ? <HeldCode turn={turn} /> : <ResultEffect proposal={review} />}
      <ColumnChanges {...diff.columns} />
    </>
  );
  return (
    <ReviewFrame diff={diff} findings={<Findings proposal={review} />} effect={effect}>
      <Changes proposal={review} />
    </ReviewFrame>
  );
}

/** Code that a model wrote runs only once the user has said so. */
function HeldCode({ turn }: { turn: Turn }) {
  const approve = useApprove(turn);
  const button = (
    <Button isPending={approve.isPending} onPress={() => approve.mutate()}>
      Run the code to preview
    </Button>
  );
  return (
    <Notice tone="accent" actions={button}>
      This change has code, a query or an API call that the model wrote. Read it below; its effect shows once
      you let it run.
    </Notice>
  );
}

function Findings({ proposal: { newErrors, version } }: { proposal: Proposal }) {
  const { warnings, code, outdated, failure } = useChecks();
  return (
    <>
      {newErrors.map((error) => (
        <Warning key={error.span.start + error.message} warning={error} code={codeOf(version.files)} />
      ))}
      {!outdated &&
        warnings.map((warning) => (
          <Warning key={warning.node + warning.message} warning={warning} code={code} />
        ))}
      {failure && <p className="muted">The data could not be checked: {failure}</p>}
    </>
  );
}

function Changes({ proposal }: { proposal: Proposal }) {
  const { selected, select, version } = useEditor();
  const { diff, graph } = proposal.whole;
  const { data: effect } = useDataEffect(proposal);
  const changes = [...diff.bindings, ...diff.steps];
  const stepName = namer(diff, graph);
  // A changed value touches the steps that read it, which are not in the diff themselves.
  const readers = effect?.steps.filter(({ node }) => !changes.some(({ id }) => id === node));
  return (
    <ul className={diffStyles.steps} aria-label="Changed steps">
      {changes.map((change) => {
        const name = nameOf((change.after ?? change.before) as Node);
        const counts = effect?.steps.find(({ node }) => node === change.id);
        const box = changes.length > 1 && (
          <Checkbox
            isSelected={proposal.ticked.includes(change.id)}
            onChange={(on) => tick(proposal, change.id, on)}
          >
            <strong className="truncate">{name}</strong>
          </Checkbox>
        );
        return (
          <StepChange
            key={change.id}
            change={change}
            stepName={stepName}
            heading={box || undefined}
            action={
              version?.graph.nodes.some(({ id }) => id === change.id) && (
                <IconButton icon={Crosshair} label={`Select ${name}`} onPress={() => select(change.id)} />
              )
            }
            current={change.id === selected}
          >
            {counts && <StepCounts proposal={proposal} effect={counts} name={name} />}
          </StepChange>
        );
      })}
      {readers?.map((counts) => (
        <li key={counts.node} className={diffStyles.step}>
          <p className="truncate">
            <strong>{stepName(counts.node)}</strong> <span className="muted">reads a changed value</span>
          </p>
          <StepCounts proposal={proposal} effect={counts} name={stepName(counts.node)} />
        </li>
      ))}
    </ul>
  );
}
