import type { Chart, ChartChoices } from "@/api/schema";
import { Select } from "@/ui/Select";

const kinds = { bar: "Bar", line: "Line", scatter: "Scatter", histogram: "Histogram" };
const aggregates = { sum: "Sum", mean: "Mean", median: "Median", min: "Minimum", max: "Maximum" };

interface Props {
  chart: Chart;
  choices: ChartChoices;
  onChange: (chart: Chart) => void;
}

export function ChartForm({ chart, choices, onChange }: Props) {
  const set = (part: Partial<Chart>) => onChange({ ...chart, ...part });
  const aggregated = chart.kind === "bar" || chart.kind === "line";
  return (
    <>
      <Select
        label="Kind"
        options={choices.kinds.map(({ kind }) => ({ id: kind, label: kinds[kind] }))}
        value={chart.kind}
        onChange={(id) =>
          id !== chart.kind && onChange(choices.kinds.find(({ kind }) => kind === id) ?? chart)
        }
      />
      <NameSelect label="X" names={choices.x} value={chart.x} onChange={(x) => set({ x })} />
      {chart.kind !== "histogram" && (
        <NameSelect
          label="Y"
          names={choices.y}
          none={aggregated ? "Number of rows" : undefined}
          value={chart.y}
          onChange={(y) => set({ y })}
        />
      )}
      {aggregated && chart.y !== undefined && (
        <Select
          label="Aggregate"
          options={Object.entries(aggregates).map(([id, label]) => ({ id, label }))}
          value={chart.aggregate ?? "sum"}
          onChange={(id) => set({ aggregate: id as Chart["aggregate"] })}
        />
      )}
      <NameSelect
        label="Colour"
        names={choices.color}
        none="None"
        value={chart.color}
        onChange={(color) => set({ color })}
      />
      {choices.buckets.length > 0 && (
        <NameSelect
          label="Dates by"
          names={choices.buckets}
          none="Automatic"
          value={choices.buckets.find((bucket) => bucket === chart.bucket)}
          onChange={(bucket) => set({ bucket: bucket as Chart["bucket"] })}
        />
      )}
    </>
  );
}

interface NameProps {
  label: string;
  names: string[];
  /** What it means to pick none, where that is allowed. */
  none?: string;
  value?: string;
  onChange: (name: string | undefined) => void;
}

/** Options go by position, since a column may have any name, or none. */
function NameSelect({ label, names, none, value, onChange }: NameProps) {
  const options = names.map((name, index) => ({ id: String(index), label: name || "(no name)" }));
  const at = value === undefined ? "none" : String(names.indexOf(value));
  if (at === "-1") options.unshift({ id: at, label: `${value} (unavailable)` });
  if (none) options.unshift({ id: "none", label: none });
  return (
    <Select
      label={label}
      options={options}
      value={at}
      onChange={(id) => id !== at && onChange(names[Number(id)])}
    />
  );
}
