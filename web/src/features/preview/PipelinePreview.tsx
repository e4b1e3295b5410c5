import { useMemo } from "react";
import { openPipeline } from "@/core/draft/open";
import { Canvas } from "../canvas/Canvas";
import { EditorContext, useEditorValue } from "../editor/context";
import { useDraftVersion } from "../editor/version";
import type { PreviewProps } from "./Preview";

const noInputs = {};

export default function PipelinePreview({ draft }: PreviewProps) {
  const open = useMemo(() => openPipeline(draft.state.item), [draft]);
  const editor = useEditorValue(open, useDraftVersion(open), noInputs);
  return (
    <EditorContext value={useMemo(() => ({ ...editor, editable: false }), [editor])}>
      <Canvas blank={<p className="muted">No steps yet</p>} />
    </EditorContext>
  );
}
