import { useMemo, useState } from "react";
import type { Draft } from "@/core/draft/draft";
import { type RunStep, useStepRecords } from "../runs/queries";
import { useTest } from "../runs/useTest";

export interface Recorded {
  run: string;
  step: RunStep;
}

export type Tests = ReturnType<typeof useTests>;

/** A workflow's tests. A step's last result outlasts the tests that do not reach it. */
export function useTests(draft: Draft) {
  const test = useTest(draft);
  const records = useStepRecords(test.run);
  const run = test.run?.id ?? "";
  const [earlier, setEarlier] = useState<{ of?: typeof records; finished: Record<string, Recorded> }>({
    finished: {},
  });
  if (records && records !== earlier.of) {
    const done = Object.values(records).filter(
      ({ status }) => status === "succeeded" || status === "skipped",
    );
    setEarlier({
      of: records,
      finished: { ...earlier.finished, ...Object.fromEntries(done.map((step) => [step.id, { run, step }])) },
    });
  }
  const { finished } = earlier;
  const latest = useMemo(
    (): Record<string, Recorded> => ({
      ...finished,
      ...Object.fromEntries(Object.values(records ?? {}).map((step) => [step.id, { run, step }])),
    }),
    [finished, records, run],
  );
  return { ...test, records, finished, latest };
}
