import { useMemo } from "react";
import { useStore } from "zustand";
import type { Diff, Fix, Span } from "@/api/schema";
import type { Files } from "@/core/draft/files";
import { applyFix } from "../code/fix";
import { LanguagePane } from "../code/LanguagePane";
import { Problems } from "../code/Problems";
import { useEditing } from "./context";
import { flowFile } from "./useChecked";

interface Props {
  cursor?: Span;
  diff?: Diff;
  /** Is shown in place of the draft, and cannot be edited. */
  proposed?: Files;
  /** Hears which step the user has put the cursor in. */
  onStep(id: string): void;
}

export function YamlView({ cursor, diff, proposed, onStep }: Props) {
  const { draft, checked, selected } = useEditing();
  const text = useStore(draft.store, ({ files }) => (proposed ?? files)[flowFile] ?? "");
  const checkedText = checked.request.files[flowFile] ?? "";
  const nodes = checked.graph?.nodes ?? [];
  const proposedLines = useMemo(() => {
    const count = checkedText.split("\n").length;
    return (
      diff?.lines.flatMap(({ kind, after }) => (kind === "added" && after && after <= count ? after : [])) ??
      []
    );
  }, [diff, checkedText]);
  return (
    <LanguagePane
      label="YAML"
      language="yaml"
      {...{ text, checkedText, cursor, proposedLines }}
      onChange={
        proposed ? undefined : (typed) => draft.typeFiles({ ...draft.state.files, [flowFile]: typed })
      }
      diagnostics={checked.diagnostics}
      selected={nodes.find(({ id }) => id === selected)?.span}
      onCursor={(offset) => {
        const step = nodes.findLast(({ span }) => span.start <= offset && offset <= span.end);
        if (step) onStep(step.id);
      }}
    />
  );
}

export function ProblemList() {
  const { draft, checked, reveal } = useEditing();
  const text = checked.request.files[flowFile] ?? "";
  // A fix holds only for the text that it was made for.
  const fix = (chosen: Fix) =>
    draft.change(async (files) =>
      files[flowFile] === text ? { ...files, [flowFile]: applyFix(text, chosen) } : files,
    );
  return <Problems diagnostics={checked.diagnostics} onReveal={reveal} onFix={fix} />;
}
