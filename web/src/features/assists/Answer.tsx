import { useCallback } from "react";
import type { Turn } from "@/api/schema";
import { useEditor } from "../editor/context";
import { Prose } from "../prose/Prose";
import { closeReader } from "./reader";

/** What the model said. A link to a step closes the reader, and selects the step. */
export function Answer({ turn: { html, pipeline } }: { turn: Turn }) {
  const { select } = useEditor();
  const onStep = useCallback(
    (id: string) => {
      closeReader();
      select(id);
    },
    [select],
  );
  return html && <Prose html={html} pipeline={pipeline} onStep={onStep} />;
}
