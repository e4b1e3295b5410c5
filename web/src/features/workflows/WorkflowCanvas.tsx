import { useViewportStore, ViewportPortal } from "@xyflow/react";
import { type MouseEvent, type ReactNode, useMemo, useState } from "react";
import type { StepPlace } from "@/api/schema";
import { type Occasion, useAction } from "@/core/actions/registry";
import { useShared } from "@/core/useShared";
import canvas from "../canvas/Canvas.module.css";
import { Controls } from "../canvas/Controls";
import { nodeSize, type Point } from "../canvas/geometry";
import { LinkButton } from "../canvas/LinkEdge";
import { directionOf, neighbour } from "../canvas/navigation";
import { StepFinder } from "../canvas/StepFinder";
import { elementId, Surface } from "../canvas/Surface";
import { useCamera } from "../canvas/useCamera";
import { end, holdsBranches, isLabel, type Layout, labelSize, layOut, start } from "./layout";
import { nodeTypes, type WorkflowNode } from "./nodes";
import { type DrawnStep, iconOf } from "./steps";
import styles from "./WorkflowCanvas.module.css";

/** What the pointer may ask of a canvas that can be edited. */
export interface Gestures {
  add(place: StepPlace): void;
  addBranch(step: string): void;
  move(step: string, place: StepPlace): void;
  open(step: string): void;
  menu(at: Point): void;
  paste(text: string): void;
}

interface Props {
  steps: DrawnStep[];
  selected?: string;
  select(id: string | undefined): void;
  gestures?: Gestures;
  /** Shows the button that adds a step, which works only with gestures. */
  inEditor?: boolean;
  children?: ReactNode;
}

/** A step that is dragged further than this from every plus goes back. */
const reach = 120;

/** A workflow's steps, with loops and branches as containers. It goes inside a ReactFlowProvider. */
export function WorkflowCanvas({ steps, selected, select, gestures, inEditor, children }: Props) {
  const layout = useShared(
    useMemo(() => layOut(steps.filter(({ id }) => id !== start && id !== end)), [steps]),
  );
  const { positions } = layout;
  const camera = useCamera(positions, selected ?? steps.find(({ change }) => change)?.id);
  const [dragged, setDragged] = useState<{ id: string; position: Point }>();
  const [finding, setFinding] = useState(false);
  const editable = gestures !== undefined;

  const nodes = useShared(
    steps.map((step): WorkflowNode => {
      const small = isLabel(step) || step.id === end;
      const size = small ? labelSize : nodeSize;
      return {
        id: step.id,
        type: small ? "label" : "step",
        data: { step, tone: step.mark?.tone },
        position: dragged?.id === step.id ? dragged.position : (positions[step.id] ?? { x: 0, y: 0 }),
        selected: step.id === selected,
        draggable: editable && !small && step.id !== start && !step.parent?.startsWith("/"),
        ariaRole: "group",
        ariaLabel: [step.title, !small && step.opTitle, step.mark?.word].filter(Boolean).join(", "),
        domAttributes: {
          id: elementId(step.id),
          "aria-roledescription": "step",
        } as WorkflowNode["domAttributes"],
        ...size,
        measured: size,
        handles: [],
      };
    }),
  );

  const go = ({ key }: Occasion) =>
    select(selected ? (neighbour(layout, selected, directionOf(key)) ?? selected) : start);
  useAction("canvas.up", go);
  useAction("canvas.down", go);
  useAction("canvas.left", go);
  useAction("canvas.right", go);
  useAction("canvas.deselect", () => select(undefined));
  useAction("canvas.find", () => setFinding(true));

  const target = dragged && nearestSlot(layout, dragged.position);
  function openMenu(event: MouseEvent | globalThis.MouseEvent, step?: string) {
    if (!gestures) return;
    event.preventDefault();
    select(step);
    gestures.menu({ x: event.clientX, y: event.clientY });
  }

  return (
    <div className={canvas.frame}>
      <Surface<WorkflowNode>
        {...{ nodes, nodeTypes, positions }}
        current={selected}
        nodesConnectable={false}
        selectionKeyCode={null}
        multiSelectionKeyCode={null}
        onPasteText={gestures?.paste}
        onNodeClick={(_, { id }) => select(id)}
        onNodeDoubleClick={(_, { id }) => gestures?.open(id)}
        onPaneClick={() => select(undefined)}
        onNodeContextMenu={(event, { id }) => openMenu(event, id)}
        onPaneContextMenu={(event) => openMenu(event)}
        onNodeDrag={(_, { id, position }) => setDragged({ id, position })}
        onNodeDragStop={(_, { id }) => {
          if (target) gestures?.move(id, target.place);
          setDragged(undefined);
        }}
        onMove={(event) => event && camera.stopFollowing()}
      >
        <ViewportPortal>
          <Backdrop {...{ layout, steps, selected, gestures, target }} />
        </ViewportPortal>
      </Surface>
      <Controls editable={inEditor ? editable : undefined} />
      {children}
      {finding && <StepFinder<DrawnStep> {...{ steps, iconOf, select }} onClose={() => setFinding(false)} />}
    </div>
  );
}

function nearestSlot({ slots }: Layout, corner: Point) {
  const distance = ({ x, y }: Point) =>
    Math.hypot(corner.x + nodeSize.width / 2 - x, corner.y + nodeSize.height / 2 - y);
  return slots.filter((slot) => distance(slot) < reach).sort((a, b) => distance(a) - distance(b))[0];
}

/** Below this the pluses are too small to hit. */
const leastZoomToAdd = 0.3;

function Backdrop(
  props: Pick<Props, "steps" | "selected" | "gestures"> & { layout: Layout; target?: Point },
) {
  const { layout, steps, selected, gestures, target } = props;
  const offers = useViewportStore(({ transform }) => transform[2] >= leastZoomToAdd);
  const families = Map.groupBy(
    steps.filter(({ id }) => !/^\/\w+$/.test(id)),
    ({ parent }) => parent ?? "",
  );
  function nameOf({ parent, index }: StepPlace) {
    const before = families.get(parent)?.[index - 1];
    return before ? `after ${before.title}` : `at the start of ${parent || "the workflow"}`;
  }
  return (
    // biome-ignore lint/a11y/noSvgWithoutTitle: its parts name themselves
    <svg className={styles.backdrop}>
      {layout.frames.map(({ id, ...box }) => (
        <rect key={id} {...box} rx={12} className={styles.container} data-selected={id === selected} />
      ))}
      <path d={layout.wires.join("")} className={styles.wires} />
      {target && <circle cx={target.x} cy={target.y} r={48} className={styles.target} />}
      {gestures && offers && (
        <g data-offered className={`${styles.pluses} nopan`}>
          {layout.slots.map(({ x, y, place }) => (
            <g key={`${place.parent} ${place.index}`} transform={`translate(${x} ${y})`}>
              <LinkButton
                kind="insert"
                label={`Add a step ${nameOf(place)}`}
                onPress={() => gestures.add(place)}
              />
            </g>
          ))}
          {steps.filter(holdsBranches).map(({ id }) => {
            const { x = 0, y = 0 } = layout.positions[id] ?? {};
            return (
              <g key={id} transform={`translate(${x + nodeSize.width + 16} ${y + nodeSize.height / 2})`}>
                <LinkButton
                  kind="insert"
                  label={`Add a branch to ${id}`}
                  onPress={() => gestures.addBranch(id)}
                />
              </g>
            );
          })}
        </g>
      )}
    </svg>
  );
}
