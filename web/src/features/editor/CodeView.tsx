import { lazy, Suspense, useMemo } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { useStore } from "zustand";
import type { Diagnostic, Fix, Span } from "@/api/schema";
import { codeOf, withCode } from "@/core/draft/files";
import { Crashed } from "@/ui/Crashed";
import { applyFix } from "../code/fix";
import { Problems } from "../code/Problems";
import { useEditor } from "./context";
import type { Version } from "./version";

const CodePane = lazy(() => import("../code/CodePane"));

/** The version on show, straight from the checker: diagnostics do not wait for the rest of the editor. */
function useLatestVersion(): Version | undefined {
  const { open, version, reviewing } = useEditor();
  const { checked, graph } = useStore(open.checker.store);
  const latest = useMemo(() => checked && graph && { ...checked, graph }, [checked, graph]);
  return reviewing ? version : latest;
}

function useFixer(version: Version | undefined) {
  const { draft } = useEditor().open;
  return useMemo(() => {
    if (!version || version.review) return undefined;
    const checked = codeOf(version.files);
    // A fix holds only for the text that it was made for.
    return (fix: Fix) =>
      draft.change(async (files) =>
        codeOf(files) === checked ? withCode(files, applyFix(checked, fix)) : files,
      );
  }, [draft, version]);
}

export function ProblemList() {
  const { reveal } = useEditor();
  const version = useLatestVersion();
  return <Problems diagnostics={version?.diagnostics ?? []} onReveal={reveal} onFix={useFixer(version)} />;
}

/** `failure` is why the last run of this version failed. */
export function CodeView({ failure }: { failure?: Diagnostic }) {
  const { open, selected, follow, cursor } = useEditor();
  const version = useLatestVersion();
  const typed = useStore(open.draft.store, ({ files }) => codeOf(files));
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
          onChange={review ? undefined : (text) => open.draft.type(text)}
          selected={stepOf(version, selected)?.span}
          checker={open.checker}
          onCursor={(offset, line) => {
            const step = stepAt(version, offset, line);
            if (step && step.id !== selected) follow(step.id);
          }}
          {...{ checkedText, diagnostics, cursor, proposedLines }}
        />
      </Suspense>
    </ErrorBoundary>
  );
}

/** Finds a step, if its span is one in the version's code. */
function stepOf(version: Version | undefined, id: string | undefined) {
  return version?.parses ? version.graph.nodes.find((node) => node.id === id) : undefined;
}

/** Finds the innermost step around an offset, or else the last to end on its line: the one that a name there is given to. */
function stepAt(version: Version | undefined, offset: number, line: Span) {
  const steps = version?.parses ? version.graph.nodes : [];
  return (
    steps.find(({ span }) => span.start <= offset && offset <= span.end) ??
    steps.findLast(({ span }) => span.start <= line.end && line.start <= span.end)
  );
}
