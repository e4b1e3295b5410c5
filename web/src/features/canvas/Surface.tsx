import { Background, type Edge, type Node, ReactFlow, type ReactFlowProps } from "@xyflow/react";
import "@xyflow/react/base.css";
import { useEffect, useEffectEvent, useId, useRef } from "react";
import { useAction } from "@/core/actions/registry";
import { usePreferences } from "@/core/preferences";
import styles from "./Canvas.module.css";
import { grid, type Positions } from "./geometry";
import { Overview } from "./Overview";
import { leastZoom } from "./useCamera";

export const elementId = (step: string) => `step-${step}`;

/** With more steps than this, those out of view are left out of the page. */
const mostDrawnAtOnce = 40;

// The action table has the keys, so React Flow's own are off.
const settings = {
  minZoom: leastZoom,
  maxZoom: 1.5,
  panOnScroll: true,
  zoomOnDoubleClick: false,
  selectNodesOnDrag: false,
  nodeDragThreshold: 3,
  nodesFocusable: false,
  edgesFocusable: false,
  disableKeyboardA11y: true,
  deleteKeyCode: null,
  panActivationKeyCode: null,
};

interface Props {
  /** The step that was selected last. */
  current?: string;
  positions: Positions;
  onPasteText?(text: string): void;
}

/** What any graph is drawn on. It holds the focus itself, and points at the selected step. */
export function Surface<N extends Node, E extends Edge = Edge>(props: Props & ReactFlowProps<N, E>) {
  const { current, positions, onPasteText, children, ...flow } = props;
  const canvas = useRef<HTMLDivElement>(null);
  const helpId = useId();
  const minimapOpen = usePreferences((preferences) => preferences.minimapOpen);
  const count = flow.nodes?.length ?? 0;
  useAction("canvas.focus", () => canvas.current?.focus());
  useAction("canvas.minimap", () => usePreferences.setState({ minimapOpen: !minimapOpen }));

  // Browsers do not agree on which element hears of a paste outside a field, but the window always does.
  const paste = useEffectEvent(({ clipboardData }: ClipboardEvent) => {
    const text = clipboardData?.getData("text/plain");
    if (text && document.activeElement === canvas.current) onPasteText?.(text);
  });
  useEffect(() => {
    addEventListener("paste", paste);
    return () => removeEventListener("paste", paste);
  }, []);

  return (
    <ReactFlow<N, E>
      {...settings}
      {...flow}
      ref={canvas}
      data-canvas
      tabIndex={0}
      className={styles.canvas}
      aria-label="Canvas"
      aria-describedby={helpId}
      aria-activedescendant={current && elementId(current)}
      onlyRenderVisibleElements={count > mostDrawnAtOnce}
    >
      <Background gap={2 * grid} />
      {children}
      {minimapOpen && count > 0 && <Overview positions={positions} />}
      <p id={helpId} hidden>
        The arrow keys go from step to step. Enter opens a step's settings, A adds a step, and ? lists all
        keys.
      </p>
    </ReactFlow>
  );
}
