import { queryOptions, useQuery } from "@tanstack/react-query";
import { FileSpreadsheet } from "lucide-react";
import { lang } from "@/core/lang/client";
import { type Choice, Picker } from "../commands/Picker";
import { iconOf } from "./looks";
import type { Step } from "./steps";
import type { Site } from "./task";
import type { Source, StepEdits } from "./useStepEdits";

export const paletteQuery = queryOptions({ queryKey: ["palette"], queryFn: () => lang.palette({}) });

interface Props {
  site: Site;
  steps: Step[];
  sources: Source[];
  edits: StepEdits;
  onClose(): void;
}

/** Every step that can be added at a site, and the data files that one could read. */
export function StepPalette({ site, steps, sources, edits, onClose }: Props) {
  const { data, error } = useQuery(paletteQuery);
  const [source, target] = [site.after, site.before].map((end) => steps.find(({ id }) => id === end?.node));
  const inserting = Boolean(site.before && target?.inputs[site.before.slot]?.from);

  const files = sources.map(
    (file): Choice => ({
      id: `file ${file.name}`,
      group: "Your files",
      title: `Read ${file.name}`,
      icon: FileSpreadsheet,
      keywords: [file.name],
      choose: () => edits.read(file, site),
    }),
  );
  const operations = (data?.steps ?? [])
    .filter(({ inputs }) => inputs > 0 || !inserting)
    .toSorted((a, b) => (source ? Number(a.inputs === 0) - Number(b.inputs === 0) : 0))
    .map(
      (entry): Choice => ({
        id: entry.op,
        group: entry.common && (!source || entry.inputs > 0) ? "Common" : entry.category,
        title: entry.title,
        detail: entry.doc,
        icon: iconOf({ op: entry.node_op }),
        keywords: [entry.op, entry.node_op, ...entry.words.split(" ")],
        choose: () => edits.add(entry.op, entry.inputs > 0, site),
      }),
    );
  // With an input to work on, reading a file is the less likely choice.
  const choices = source ? [...operations, ...files] : [...(inserting ? [] : files), ...operations];
  return (
    <Picker
      title="Add a step"
      placeholder="Search for a step…"
      caption={source ? `after ${source.title}` : target && `before ${target.title}`}
      choices={data ? choices : []}
      empty={data ? "No step matches" : (error?.message ?? "Loading…")}
      onClose={onClose}
    />
  );
}
