import type { ReactNode } from "react";
import type { Diagnostic } from "@/api/schema";
import { CodeView, ProblemList } from "./CodeView";
import { useEditor } from "./context";
import { Views } from "./Views";

interface Props {
  /** A `<Canvas />`, with whatever the host knows about the data. */
  canvas: ReactNode;
  /** A step's settings, or a review. */
  panel?: ReactNode;
  /** Why the last run of this version failed. */
  failure?: Diagnostic;
  /** What looks wrong with the data. It takes its room from the steps, so that the rows keep theirs. */
  warnings?: ReactNode;
}

/** The pipeline as a canvas and as code, which are two views of one text. Nothing here needs a server. */
export function Steps({ canvas, panel, failure, warnings }: Props) {
  const { version, reviewing, showsForm } = useEditor();
  // Most new steps start unfinished, and say so themselves.
  const hasMistakes = version?.diagnostics.some(({ severity, node }) => severity !== "incomplete" || !node);
  return (
    <Views
      canvas={canvas}
      code={<CodeView failure={failure} />}
      panel={(reviewing || showsForm) && panel}
      problems={<ProblemList />}
      hasMistakes={hasMistakes}
    >
      {warnings}
    </Views>
  );
}
