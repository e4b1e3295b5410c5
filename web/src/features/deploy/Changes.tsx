import { useQuery } from "@tanstack/react-query";
import type { FileDiff, Summary } from "@/api/schema";
import { type Files, withCode } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { Loading } from "@/ui/Status";
import { StepChanges } from "../review/DiffView";
import { FileDiffs } from "./FileDiffs";

interface Props {
  kind: Summary["kind"];
  before?: Files;
  after?: Files;
  diff: FileDiff[];
}

/** What differs between two versions of an item: its steps, if it has any, and then its lines. */
export function Changes({ kind, before, after, diff }: Props) {
  const { data, isLoading } = useQuery({
    queryKey: ["changed steps", before, after],
    queryFn: () =>
      kind === "workflow"
        ? lang.workflow_diff({
            before: before ?? { "flow.yaml": "value: {modules: []}" },
            after: after ?? {},
          })
        : lang.diff({ before: before ?? withCode({}, ""), after: after ?? {} }),
    enabled: after !== undefined && (kind === "workflow" || kind === "pipeline"),
    gcTime: 0,
  });
  if (isLoading) return <Loading>Comparing…</Loading>;
  return (
    <>
      {data && <StepChanges diff={data.diff} graph={data.graph} />}
      <FileDiffs diff={diff} />
    </>
  );
}
