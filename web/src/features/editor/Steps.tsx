import { useMutation } from "@tanstack/react-query";
import { lazy, Suspense, useMemo, useState } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { useStore } from "zustand";
import type { Diagnostic, EditRequest, Fix, Span } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { codeOf, withCode } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { showCode, usePreferences } from "@/core/preferences";
import { Crashed } from "@/ui/Crashed";
import { Split } from "@/ui/Split";
import { Badge, Loading, toneIcons } from "@/ui/Status";
import { Canvas } from "../canvas/Canvas";
import { draw } from "../canvas/steps";
import { applyFix } from "../code/fix";
import { Problems } from "../code/Problems";
import { BlankCanvas } from "./BlankCanvas";
import styles from "./Editor.module.css";
import type { Version } from "./version";

const CodePane = lazy(() => import("../code/CodePane"));

interface Props {
  draft: Draft;
  version?: Version;
  /** Why the last run of this version failed. */
  failure?: Diagnostic;
  selected?: string;
  onSelect: (id: string | undefined) => void;
}

/** The pipeline as a canvas and as code, which are two views of one text, and what is wrong with it. */
export function Steps(props: Props) {
  const { draft, version } = props;
  const panes = usePreferences((preferences) => preferences.panes);
  const [cursor, setCursor] = useState<Span>();

  const onFix = useMemo(() => {
    if (!version || version.review) return undefined;
    const checked = codeOf(version.files);
    // A fix holds only for the text that it was made for.
    return (fix: Fix) =>
      draft.change(async (files) =>
        codeOf(files) === checked ? withCode(files, applyFix(checked, fix)) : files,
      );
  }, [draft, version]);

  function reveal(span: Span) {
    showCode();
    setCursor({ ...span });
  }

  // The list goes under the code if that is on show, so that typing does not resize the canvas.
  const problems = <Problems diagnostics={version?.diagnostics ?? []} onReveal={reveal} onFix={onFix} />;
  const canvas = (
    <div className={styles.pane}>
      <CanvasView {...props} />
      {panes === "canvas" && problems}
    </div>
  );
  const code = (
    <div className={styles.pane}>
      <CodeView {...props} onFix={onFix} cursor={cursor} />
      {problems}
    </div>
  );
  return (
    <Split
      name="canvas and code"
      orientation="horizontal"
      first={panes !== "code" && { id: "canvas", minSize: 200, content: canvas }}
      second={panes !== "canvas" && { id: "code", size: "45%", minSize: 200, content: code }}
    />
  );
}

function CanvasView({ draft, version, failure, selected, onSelect }: Props) {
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

interface CodeProps extends Props {
  onFix?: (fix: Fix) => void;
  cursor?: Span;
}

function CodeView({ draft, version, failure, selected, onFix, cursor }: CodeProps) {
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
    const failed = stepOf(version, failure?.node);
    return failure && failed?.status === "ready" ? [{ ...failure, span: failed.span }, ...found] : found;
  }, [version, failure]);

  return (
    <ErrorBoundary FallbackComponent={Crashed}>
      <Suspense>
        <CodePane
          key={review ? "proposed" : "draft"}
          label={review ? "Proposed code" : "Code"}
          text={review ? checkedText : typed}
          onChange={review ? undefined : (text) => draft.type(text)}
          selected={stepOf(version, selected)?.span}
          {...{ checkedText, diagnostics, onFix, cursor, proposedLines }}
        />
      </Suspense>
    </ErrorBoundary>
  );
}

/** Finds a step, if its span is one in the version's code. */
function stepOf(version: Version | undefined, id: string | undefined) {
  return version?.parses ? version.graph.nodes.find((node) => node.id === id) : undefined;
}
