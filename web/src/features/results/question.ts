import { useMemo } from "react";
import { onEvent } from "@/api/events";
import { queryClient } from "@/api/queries";
import type { Node } from "@/api/schema";
import { codeOf, type Files } from "@/core/draft/files";
import { inPipeline } from "@/core/draft/open";
import { useSettled } from "@/core/useSettled";
import { useEditor } from "../editor/context";

/** One output of a step, in some version of a pipeline. */
export interface Frame {
  files: Files;
  node: Node;
  port: number;
}

const typingPause = 150;

onEvent("files", () => queryClient.invalidateQueries({ queryKey: ["preview"] }));

/** What every request about a frame holds, and the start of its query key. It follows the code on screen. */
export function useQuestion(frame: Frame) {
  const { open, inputs } = useEditor();
  const latest = useMemo(() => ({ ...frame, inputs }), [frame, inputs]);
  const asked = useSettled(latest, typingPause);
  const { files, node, port } = asked;
  return {
    key: ["preview", open.draft.id, codeOf(files), node.id, port, asked.inputs],
    route: inPipeline(open.draft.id),
    body: { files, frame: { node: node.id, port }, inputs: asked.inputs },
  };
}
