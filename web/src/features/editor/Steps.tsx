import { useMutation } from "@tanstack/react-query";
import { lazy, Suspense, useMemo } from "react";
import { useStore } from "zustand";
import type { Diagnostic, EditRequest } from "@/api/schema";
import { codeOf } from "@/core/draft/files";
import type { OpenPipeline } from "@/core/draft/open";
import { lang } from "@/core/lang/client";
import { usePreferences } from "@/core/preferences";
import { Split } from "@/ui/Split";
import { Badge, Loading, toneIcons } from "@/ui/Status";
import { Canvas } from "../canvas/Canvas";
import { draw } from "../canvas/steps";
import { BlankCanvas } from "./BlankCanvas";
import styles from "./Editor.module.css";
import type { Version } from "./version";

const CodePane = lazy(() => import("../code/CodePane"));

interface Props {
  open: OpenPipeline;
  version?: Version;
  /** Why the last run of this version failed. */
  failure?: Diagnostic;
  selected?: string;
  onSelect: (id: string | undefined) => void;
}

/** The pipeline as a canvas and as code, which are two views of one text. */
export function Steps(props: Props) {
  const panes = usePreferences((preferences) => preferences.panes);
  return (
    <Split
      name="canvas and code"
      orientation="horizontal"
      first={panes !== "code" && { id: "canvas", minSize: 200, content: <CanvasView {...props} /> }}
      second={
        panes !== "canvas" && { id: "code", size: "42%", minSize: 200, content: <CodeView {...props} /> }
      }
    />
  );
}

function CanvasView({ open: { draft }, version, failure, selected, onSelect }: Props) {
  const arrange = useMutation({
    mutationFn: (edit: Omit<EditRequest, "files">) =>
      draft.change(async (files) => (await lang.edit({ files, ...edit })).files),
  });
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
  if (drawing.steps.length === 0) return <BlankCanvas pipeline={draft.id} />;

  const editable = version.parses && !version.review;
  return (
    <div className={styles.canvas}>
      <Canvas
        drawing={drawing}
        selected={selected}
        onSelect={onSelect}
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

function CodeView({ open: { draft }, version, failure, selected }: Props) {
  const typed = useStore(draft.store, ({ files }) => codeOf(files));
  const checkedText = version ? codeOf(version.files) : "";
  const review = version?.review;
  const proposedLines = useMemo(
    () => review?.diff.lines.flatMap(({ kind, after }) => (kind === "added" && after ? [after] : [])) ?? [],
    [review],
  );
  const diagnostics = useMemo(() => {
    const found = version?.diagnostics ?? [];
    // A run's error follows its step, since the text may have moved on before the edit is saved.
    const step =
      version?.parses &&
      version.graph.nodes.find(({ id, status }) => id === failure?.node && status === "ready");
    return failure && step ? [{ ...failure, span: step.span }, ...found] : found;
  }, [version, failure]);
  const step = version?.parses ? version.graph.nodes.find(({ id }) => id === selected) : undefined;

  return (
    <Suspense>
      <CodePane
        key={review ? "proposed" : "draft"}
        label={review ? "Proposed code" : "Code"}
        text={review ? checkedText : typed}
        onChange={review ? undefined : (text) => draft.type(text)}
        checkedText={checkedText}
        diagnostics={diagnostics}
        selected={step?.span}
        proposedLines={proposedLines}
      />
    </Suspense>
  );
}
