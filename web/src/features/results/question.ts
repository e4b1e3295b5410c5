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

/** For a parameter's value. The code on show has waited for a pause already. */
const typingPause = 150;

onEvent("files", () => queryClient.invalidateQueries({ queryKey: ["preview"] }));

/** What every request about a frame holds, and the start of its query key. It follows the code on screen. */
export function useQuestion({ files, node, port }: Frame) {
  const editor = useEditor();
  const { id } = editor.open.draft;
  const inputs = useSettled(editor.inputs, typingPause);
  return {
    key: ["preview", id, codeOf(files), node.id, port, inputs],
    route: inPipeline(id),
    body: { files, frame: { node: node.id, port }, inputs },
  };
}
