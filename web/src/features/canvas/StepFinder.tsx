import type { LucideIcon } from "lucide-react";
import { perform } from "@/core/actions/registry";
import { type Choice, Picker } from "../commands/Picker";
import { markOf } from "./looks";
import type { CardText } from "./StepCard";
import type { Step } from "./steps";

/** Finds a step by its name, operation, settings, description or state. */
export function StepFinder<Found extends CardText & Pick<Step, "id" | "op" | "title">>(props: {
  steps: Found[];
  iconOf(step: Found): LucideIcon;
  select(id: string): void;
  onClose(): void;
}) {
  const { steps, iconOf, select, onClose } = props;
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
