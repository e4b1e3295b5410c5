import { Unplug } from "lucide-react";
import { type Choice, Picker } from "../commands/Picker";
import { iconOf } from "./looks";
import type { Step } from "./steps";
import type { StepEdits } from "./useStepEdits";

interface Props {
  kind: "connect" | "disconnect";
  node: string;
  steps: Step[];
  edits: StepEdits;
  onClose(): void;
}

/** Connects or disconnects one of a step's inputs without a pointer. */
export function WiringPicker({ kind, node, steps, edits, onClose }: Props) {
  const step = steps.find(({ id }) => id === node);
  if (!step) return null;
  const titleOf = (id: string) => steps.find((other) => other.id === id)?.title ?? "";
  const slots = step.inputs.map((input, slot) => ({ ...input, slot }));

  const sourcesFor = ({ label, from, slot }: (typeof slots)[number]) =>
    steps
      .filter(({ id, outputs }) => id !== node && (id !== from || outputs.length > 1))
      .flatMap((source) =>
        source.outputs.map(
          (output, port): Choice => ({
            id: `${slot} ${source.id} ${port}`,
            group: `${label}: ${from ? `in place of ${titleOf(from)}` : "not connected"}`,
            title: source.outputs.length > 1 ? output.label : source.title,
            detail: slots.length > 1 ? `as ${label}` : source.gist,
            icon: iconOf(source),
            choose: () => edits.connect({ node: source.id, port }, { node, slot }),
          }),
        ),
      );
  const linkInto = ({ label, from, slot }: (typeof slots)[number]): Choice[] =>
    from
      ? [
          {
            id: String(slot),
            group: "Inputs",
            title: titleOf(from),
            detail: label,
            icon: Unplug,
            choose: () => edits.disconnect({ node, slot }),
          },
        ]
      : [];

  const missingFirst = slots.toSorted((a, b) => Number(Boolean(a.from)) - Number(Boolean(b.from)));
  return (
    <Picker
      title={kind === "connect" ? "Connect an input" : "Disconnect an input"}
      placeholder={kind === "connect" ? "Take rows from…" : "Stop taking rows from…"}
      caption={step.title}
      choices={kind === "connect" ? missingFirst.flatMap(sourcesFor) : slots.flatMap(linkInto)}
      onClose={onClose}
    />
  );
}
