import {
  Background,
  type NodeChangeset,
  Panel,
  Position,
  ReactFlow,
  ReactFlowProvider,
  useReactFlow,
} from "@xyflow/react";
import "@xyflow/react/base.css";
import { Maximize, Network, ZoomIn, ZoomOut } from "lucide-react";
import { useMemo, useState } from "react";
import { useShared } from "@/core/useShared";
import { IconButton } from "@/ui/Button";
import styles from "./Canvas.module.css";
import { LinkEdge, type LinkFlowEdge } from "./LinkEdge";
import { type Layout, nodeSize, type Positions, placeSteps } from "./layout";
import { markOf, titleOf } from "./looks";
import { type StepFlowNode, StepNode } from "./StepNode";
import type { Drawing } from "./steps";
import { leastZoom, useAutoFit } from "./useAutoFit";

interface Props {
  drawing: Drawing;
  selected?: string;
  onSelect: (id: string | undefined) => void;
  /** Asks for a step's code. */
  onOpen: () => void;
  /** Without these the steps cannot be moved. onMove gets the place of every step. */
  onMove?: (positions: Positions) => void;
  onTidy?: () => void;
}

const nodeTypes = { step: StepNode };
const edgeTypes = { link: LinkEdge };
const handles: StepFlowNode["handles"] = [
  { type: "target", position: Position.Top, x: nodeSize.width / 2, y: 0 },
  { type: "source", position: Position.Bottom, x: nodeSize.width / 2, y: nodeSize.height },
];
const keyboardHelp = "Press Enter to show the step's rows. The arrow keys then move it.";
const ariaLabels = {
  "node.a11yDescription.default": keyboardHelp,
  "node.a11yDescription.keyboardDisabled": keyboardHelp,
};

export function Canvas(props: Props) {
  return (
    <ReactFlowProvider>
      <Flow {...props} />
    </ReactFlowProvider>
  );
}

function Flow({ drawing, selected, onSelect, onOpen, onMove, onTidy }: Props) {
  const flow = useReactFlow();
  const layout = useLayout(drawing);
  const { positions: placed, lanes } = layout;
  // Places that the hand has chosen, which hold until the drawing has caught up.
  const [held, setHeld] = useState<{ over: Positions; places: Positions }>();
  const moving = held?.over === placed ? held.places : undefined;
  const { fit, stopFitting } = useAutoFit(drawing.steps, layout);

  const nodes = useMemo(
    () =>
      drawing.steps.map(
        (step): StepFlowNode => ({
          id: step.node.id,
          type: "step",
          data: step,
          position: moving?.[step.node.id] ?? placed[step.node.id] ?? { x: 0, y: 0 },
          selected: step.node.id === selected,
          ariaLabel: [titleOf(step.node), step.node.op, markOf(step)?.word].filter(Boolean).join(", "),
          ...nodeSize,
          measured: nodeSize,
          handles,
        }),
      ),
    [drawing, placed, moving, selected],
  );
  const edges = useMemo(
    () =>
      drawing.links.map(
        ({ id, from, to, label, change }, index): LinkFlowEdge => ({
          id,
          type: "link",
          data: { lanes: moving ? undefined : lanes[index] },
          source: from,
          target: to,
          label,
          className: change && styles[change],
          selectable: false,
          domAttributes: { "aria-hidden": true },
        }),
      ),
    [drawing, lanes, moving],
  );

  const sharedNodes = useShared(nodes);
  const sharedEdges = useShared(edges);

  function onNodesChange(changes: NodeChangeset<StepFlowNode>) {
    const selections = changes.getByType("select");
    if (selections.length > 0) onSelect(selections.find((change) => change.selected)?.id);

    const moves = changes.getByType("position");
    if (moves.length === 0) return;
    stopFitting();
    const moved: Positions = Object.fromEntries(
      moves.flatMap(({ id, position }) => (position ? [[id, position]] : [])),
    );
    const places = { ...placed, ...moving, ...moved };
    setHeld({ over: placed, places });
    if (!moves.some((move) => move.dragging)) onMove?.(places);
  }

  const zoom = (change: () => void) => () => {
    stopFitting();
    change();
  };

  function tidy() {
    onTidy?.();
    fit();
  }

  return (
    <ReactFlow
      className={styles.canvas}
      aria-label="Canvas"
      nodes={sharedNodes}
      edges={sharedEdges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      elevateEdgesOnSelect={false}
      onNodesChange={onNodesChange}
      onNodeDoubleClick={onOpen}
      zoomOnDoubleClick={false}
      onMoveStart={(event) => event && stopFitting()}
      nodesDraggable={Boolean(onMove)}
      nodesConnectable={false}
      edgesFocusable={false}
      selectNodesOnDrag={false}
      deleteKeyCode={null}
      selectionKeyCode={null}
      multiSelectionKeyCode={null}
      panActivationKeyCode={null}
      minZoom={leastZoom}
      maxZoom={1.5}
      panOnScroll
      ariaLabelConfig={ariaLabels}
    >
      <Background gap={16} />
      <Panel position="bottom-left" className={styles.controls}>
        <IconButton icon={ZoomIn} label="Zoom in" onPress={zoom(flow.zoomIn)} />
        <IconButton icon={ZoomOut} label="Zoom out" onPress={zoom(flow.zoomOut)} />
        <IconButton icon={Maximize} label="Fit to view" onPress={fit} />
        <IconButton icon={Network} label="Tidy the layout" isDisabled={!onTidy} onPress={tidy} />
      </Panel>
    </ReactFlow>
  );
}

/** Lays the steps out again only when the graph's shape changes, which most keystrokes leave alone. */
function useLayout({ steps, links }: Drawing): Layout {
  const pinned = Object.fromEntries(
    steps.flatMap(({ node }) => (node.position ? [[node.id, node.position]] : [])),
  );
  const shape = JSON.stringify([steps.map(({ node }) => node.id), links, pinned]);
  return useMemo(() => placeSteps(...(JSON.parse(shape) as Parameters<typeof placeSteps>)), [shape]);
}
