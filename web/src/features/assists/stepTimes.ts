import type { Drawing, RunHistory, StepTimes } from "@/api/schema";

/** A chart has eight colours, two of which may go to the other steps and to runs that timed none. */
const mostNamed = 6;

interface Series {
  name: string;
  /** By run. */
  seconds: Map<number, number>;
}

function ownTimes(name: string, steps: StepTimes[]): Series {
  const seconds = new Map<number, number>();
  for (const time of steps.flatMap(({ times }) => times).filter(({ shared }) => !shared)) {
    seconds.set(time.run, (seconds.get(time.run) ?? 0) + time.seconds);
  }
  return { name, seconds };
}

const totalOf = (step: StepTimes) =>
  step.times.reduce((sum, time) => sum + (time.shared ? 0 : time.seconds), 0);

/** A bar for each run, split by step where the run timed each. A shared time is counted once. */
export function stepTimes({ runs, steps }: RunHistory, oneStep: boolean): Drawing {
  const slowestFirst = steps.toSorted((a, b) => totalOf(b) - totalOf(a));
  const own = [
    ...slowestFirst.slice(0, mostNamed).map((step) => ownTimes(step.name, [step])),
    ownTimes("Other steps", slowestFirst.slice(mostNamed)),
  ];
  const wholes = oneStep ? (steps[0]?.times ?? []) : runs.map(({ seconds }, run) => ({ run, seconds }));
  const untimed = wholes.filter(({ run }) => !own.some(({ seconds }) => seconds.has(run)));
  const together = {
    name: "Steps together",
    seconds: new Map(untimed.map(({ run, seconds }) => [run, seconds])),
  };
  const series = [...own, together].filter(({ seconds }) => seconds.size > 0);
  const categories = runs.map(
    ({ status }, run) => `${run + 1}${status === "succeeded" ? "" : ` (${status})`}`,
  );
  return {
    kind: "bar",
    scale: "category",
    stacked: true,
    categories,
    series: series.map(({ name }) => name),
    points: series.flatMap(({ seconds }, index) =>
      [...seconds].map(([x, y]) => ({ x, y, series: index, label: categories[x] ?? "" })),
    ),
    x_title: "Run, oldest first",
    y_title: "Seconds",
    notes:
      untimed.length > 0 ? ["Only “Run and time each step”, in a run’s report, times the steps apart."] : [],
  };
}
