import { perform } from "@/core/actions/registry";
import { type Choice, Picker } from "../commands/Picker";
import { useEditor } from "../editor/context";
import { iconOf, markOf } from "./looks";
import type { Step } from "./steps";

/** Finds a step by its name, operation, settings, description or state. */
export function StepFinder({ steps, onClose }: { steps: Step[]; onClose(): void }) {
  const { select } = useEditor();
  const choices = steps.map(
    (step): Choice => ({
      id: step.id,
      group: "Steps",
      title: step.title,
      detail: step.description || step.gist,
      icon: iconOf(step),
      keywords: [step.op, step.opTitle, step.gist, markOf(step)?.word ?? ""],
      choose() {
        select(step.id);
        perform("canvas.focus");
      },
    }),
  );
  return <Picker title="Find a step" placeholder="Find a step…" choices={choices} onClose={onClose} />;
}
