import { useQuery } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { useMemo, useState } from "react";
import { Loading } from "@/ui/Status";
import { languagesQuery } from "../scripts/languages";
import { draw } from "../workflows/steps";
import { useChecked } from "../workflows/useChecked";
import { WorkflowCanvas } from "../workflows/WorkflowCanvas";
import { FilesPreview, type PreviewProps, Unshown } from "./Preview";

export default function WorkflowPreview({ files }: PreviewProps) {
  const [selected, select] = useState<string>();
  const { data: languages } = useQuery(languagesQuery);
  const { checked, error } = useChecked(files, undefined);
  const steps = useMemo(
    () => checked?.graph && draw(checked.graph, { diagnostics: checked.diagnostics, languages }),
    [checked, languages],
  );
  if (error) return <Unshown error={error} />;
  if (!checked) return <Loading>Checking…</Loading>;
  if (!steps) return <FilesPreview files={files} />;
  return (
    <ReactFlowProvider>
      <WorkflowCanvas {...{ steps, selected, select }} />
    </ReactFlowProvider>
  );
}
