import { useMutation } from "@tanstack/react-query";
import { useMemo } from "react";
import type { Diagnostic } from "@/api/schema";
import { showCode } from "@/core/preferences";
import { Badge, Loading, toneIcons } from "@/ui/Status";
import { Canvas } from "../canvas/Canvas";
import { draw } from "../canvas/steps";
import { BlankCanvas } from "./BlankCanvas";
import { useEditor } from "./context";
import styles from "./Editor.module.css";

export function CanvasView({ failure }: { failure?: Diagnostic }) {
  const { open, version, editable, edit, selected, select } = useEditor();
  const arrange = useMutation({ mutationFn: edit });
  const drawing = useMemo(
    () =>
      version &&
      draw(version.graph, {
        changes: version.review?.diff.steps ?? [],
        diagnostics: version.diagnostics,
        failure,
      }),
    [version, failure],
  );
  if (!version || !drawing) return <Loading>Checking…</Loading>;
  if (drawing.steps.length === 0) return <BlankCanvas pipeline={open.draft.id} />;
  return (
    <div className={styles.canvas}>
      <Canvas
        drawing={drawing}
        selected={selected}
        onSelect={select}
        onOpen={showCode}
        onMove={editable ? (move) => arrange.mutate({ move }) : undefined}
        onTidy={editable ? () => arrange.mutate({ tidy: true }) : undefined}
      />
      {!version.parses && (
        <div className={styles.outdated} role="status">
          <Badge tone="warning" icon={toneIcons.warning}>
            Showing the last code that parsed
          </Badge>
        </div>
      )}
    </div>
  );
}
