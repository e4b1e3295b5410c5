import { type ReactNode, Suspense } from "react";
import { ErrorBoundary } from "react-error-boundary";
import { perform, useAction } from "@/core/actions/registry";
import { type Panes, usePreferences } from "@/core/preferences";
import { Crashed } from "@/ui/Crashed";
import { Split } from "@/ui/Split";
import styles from "./Editor.module.css";

interface Props {
  canvas: ReactNode;
  code: ReactNode;
  /** A step's settings, or a review. */
  panel?: ReactNode;
  problems: ReactNode;
  /** The problems are then listed even while the code is not on show. */
  hasMistakes?: boolean;
  /** Goes under it all. */
  children?: ReactNode;
}

/** Lays out an item's canvas, its code or both, as the user has chosen. */
export function Views({ canvas, code, panel, problems, hasMistakes, children }: Props) {
  const panes = usePreferences((preferences) => preferences.panes);
  const show = (chosen: Panes) => () => usePreferences.setState({ panes: chosen });
  useAction("view.canvas", show("canvas"));
  useAction("view.both", show("both"));
  useAction("view.code", show("code"));

  const side = panel && <SidePanel>{panel}</SidePanel>;
  // The problems go under the code if that is on show, so that typing does not resize the canvas.
  const drawn = (
    <div className={styles.beside}>
      <div className={styles.pane}>
        {canvas}
        {panes === "canvas" && hasMistakes && problems}
      </div>
      {panes === "canvas" && side}
    </div>
  );
  const text = (
    <div className={styles.pane}>
      {code}
      {problems}
    </div>
  );
  // Three columns would leave the canvas no room, so the panel shares the code's.
  const written = (
    <Split
      name="settings and code"
      orientation="vertical"
      first={panes === "both" && Boolean(side) && { id: "panel", size: "60%", minSize: 80, content: side }}
      second={{ id: "text", minSize: 60, content: text }}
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
      {children}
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
