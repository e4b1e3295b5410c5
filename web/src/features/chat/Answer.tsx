import { useCallback } from "react";
import type { Turn } from "@/api/schema";
import { useEditor } from "../editor/context";
import { Prose } from "../prose/Prose";

/** What the model said. A link to a step selects it, after `onLeave`. */
export function Answer({ turn: { html, pipeline }, onLeave }: { turn: Turn; onLeave?: () => void }) {
  const { select } = useEditor();
  const onStep = useCallback(
    (id: string) => {
      onLeave?.();
      select(id);
    },
    [onLeave, select],
  );
  return html && <Prose html={html} pipeline={pipeline} onStep={onStep} />;
}
