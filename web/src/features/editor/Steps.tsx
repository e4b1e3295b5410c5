import { type ReactNode, Suspense } from "react";
import { ErrorBoundary } from "react-error-boundary";
import type { Diagnostic } from "@/api/schema";
import { perform, useAction } from "@/core/actions/registry";
import { type Panes, usePreferences } from "@/core/preferences";
import { Crashed } from "@/ui/Crashed";
import { Split } from "@/ui/Split";
import { CodeView, ProblemList } from "./CodeView";
import { useEditor } from "./context";
import styles from "./Editor.module.css";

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
  const panes = usePreferences((preferences) => preferences.panes);
  const show = (chosen: Panes) => () => usePreferences.setState({ panes: chosen });
  useAction("view.canvas", show("canvas"));
  useAction("view.both", show("both"));
  useAction("view.code", show("code"));

  const side = panel && (reviewing || showsForm) && <SidePanel>{panel}</SidePanel>;
  // The problems go under the code if that is on show, so that typing does not resize the canvas.
  const drawn = (
    <div className={styles.beside}>
      <div className={styles.pane}>
        {canvas}
        {panes === "canvas" && hasMistakes && <ProblemList />}
      </div>
      {panes === "canvas" && side}
    </div>
  );
  const code = (
    <div className={styles.pane}>
      <CodeView failure={failure} />
      <ProblemList />
    </div>
  );
  // Three columns would leave the canvas no room, so the panel shares the code's.
  const written = (
    <Split
      name="settings and code"
      orientation="vertical"
      first={panes === "both" && Boolean(side) && { id: "panel", size: "60%", minSize: 80, content: side }}
      second={{ id: "text", minSize: 60, content: code }}
    />
  );
  return (
    <div className={styles.pane}>
      <div className={styles.views}>
        <Split
          name="canvas and code"
          orientation="horizontal"
          first={panes !== "code" && { id: "canvas", minSize: 200, content: drawn }}
          second={panes !== "canvas" && { id: "code", size: "45%", minSize: 280, content: written }}
        />
      </div>
      {warnings}
    </div>
  );
}

/** A panel that closes with the focus in it hands that back to the canvas. */
function returnFocus(panel: HTMLDivElement) {
  return () => {
    if (panel.contains(document.activeElement)) queueMicrotask(() => perform("canvas.focus"));
  };
}

function SidePanel({ children }: { children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears the keys that its controls leave
    <div
      ref={returnFocus}
      className={styles.side}
      onKeyDown={({ key, defaultPrevented, currentTarget, target }) => {
        // Events also come here from popovers, which lie elsewhere in the page.
        if (key === "Escape" && !defaultPrevented && currentTarget.contains(target as Node))
          perform("canvas.focus");
      }}
    >
      <ErrorBoundary FallbackComponent={Crashed}>
        <Suspense>{children}</Suspense>
      </ErrorBoundary>
    </div>
  );
}
