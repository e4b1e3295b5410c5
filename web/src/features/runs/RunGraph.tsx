import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { CircleAlert } from "lucide-react";
import { useMemo } from "react";
import { queryClient } from "@/api/queries";
import type { Run } from "@/api/schema";
import { lang } from "@/core/lang/client";
import { Empty, Loading } from "@/ui/Status";
import { languagesQuery } from "../scripts/languages";
import { draw } from "../workflows/steps";
import { WorkflowCanvas } from "../workflows/WorkflowCanvas";
import { runFilesQuery, useStepRecords } from "./queries";

interface Props {
  run: Run;
  /** A step's id. */
  selected?: string;
  select(id: string | undefined): void;
}

/** The version of a workflow that a run ran, with each step's status as it goes on. It fills a column. */
export function RunGraph({ run, selected, select }: Props) {
  const records = useStepRecords(run);
  const { data: languages } = useQuery(languagesQuery);
  const { data, error } = useQuery({
    queryKey: ["run graph", run.id],
    queryFn: async () =>
      lang.workflow_check({ files: (await queryClient.fetchQuery(runFilesQuery(run.id))).files }),
    placeholderData: keepPreviousData,
  });
  const steps = useMemo(
    () => data?.graph && draw(data.graph, { records, languages }),
    [data, records, languages],
  );
  if (error) {
    return (
      <Empty icon={CircleAlert} tone="danger" title="The steps could not be shown">
        {error.message}
      </Empty>
    );
  }
  if (!steps) return <Loading>Loading…</Loading>;
  return (
    <ReactFlowProvider>
      <WorkflowCanvas {...{ steps, selected, select }} />
    </ReactFlowProvider>
  );
}
