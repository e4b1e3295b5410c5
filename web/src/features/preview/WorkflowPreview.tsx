import { useQuery } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { useMemo, useState } from "react";
import type { Span } from "@/api/schema";
import type { Files } from "@/core/draft/files";
import { Loading } from "@/ui/Status";
import { languagesQuery } from "../scripts/languages";
import { draw } from "../workflows/steps";
import { flowFile, useChecked } from "../workflows/useChecked";
import { WorkflowCanvas } from "../workflows/WorkflowCanvas";
import { FilesPreview, type PreviewProps, Unshown } from "./Preview";
import styles from "./Preview.module.css";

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
  const node = checked.graph?.nodes.find(({ id }) => id === selected);
  return (
    <>
      <ReactFlowProvider>
        <WorkflowCanvas {...{ steps, selected, select }} />
      </ReactFlowProvider>
      {node && (
        <div className={styles.step}>
          <FilesPreview files={sourceOf(node.span, checked.request.files)} />
        </div>
      )}
    </>
  );
}

/** A step's own lines, and the files that they name. */
function sourceOf({ start, end }: Span, { [flowFile]: flow = "", ...others }: Files): Files {
  const lines = flow.slice(flow.lastIndexOf("\n", start) + 1, end);
  return {
    ...Object.fromEntries(Object.entries(others).filter(([name]) => lines.includes(name))),
    [flowFile]: lines,
  };
}
