import { useReactFlow } from "@xyflow/react";
import { type Occasion, useAction } from "@/core/actions/registry";
import { readText } from "@/core/clipboard";
import { useEditor } from "../editor/context";
import { hangingFrom, nodeSize } from "./geometry";
import { showGhosts } from "./ghosts";
import { directionOf, neighbour } from "./navigation";
import { elementId } from "./Surface";
import type { Drawing, Link } from "./steps";
import type { Task } from "./task";
import type { Layout } from "./useLayout";
import type { StepEdits } from "./useStepEdits";

interface Canvas {
  drawing: Drawing;
  layout: Layout;
  edits: StepEdits;
  /** The selected link. */
  link?: Link;
  begin(task?: Task): void;
}

/** Binds the actions on steps and links to the selection. */
export function useStepActions({ drawing, layout, edits, link, begin }: Canvas) {
  const { version, editable, selection, selected, select, selectMany, openForm, reveal } = useEditor();
  const flow = useReactFlow();
  const step = drawing.steps.find(({ id }) => id === selected);
  const node = selected ?? "";
  const [one, some] = [editable && step !== undefined, editable && selection.length > 0];
  const hasOutput = step !== undefined && step.outputs.length > 0;
  const input = link ?? drawing.links.find(({ to }) => to === selected);
  const before = input && { node: input.to, slot: input.slot };
  const position = ({ at }: Occasion) => at && hangingFrom(flow.screenToFlowPosition(at));

  const port = Math.max(step?.outputs.findIndex(({ isUsed }) => !isUsed) ?? 0, 0);

  function suggest() {
    const anchor = document.getElementById(elementId(node))?.querySelectorAll(".source")[port];
    if (anchor) showGhosts({ after: { node, port }, anchor, entered: true });
  }

  function add(occasion: Occasion) {
    if (link) begin({ kind: "add", site: { before } });
    else
      begin({ kind: "add", site: hasOutput ? { after: { node, port } } : { position: position(occasion) } });
  }

  function openMenu() {
    const place = layout.positions[selection.at(-1) ?? ""];
    const corner = place && { x: place.x + nodeSize.width / 2, y: place.y + nodeSize.height };
    const { left = 0, top = 0 } = document.activeElement?.getBoundingClientRect() ?? {};
    begin({ kind: "menu", at: corner ? flow.flowToScreenPosition(corner) : { x: left + 160, y: top + 64 } });
  }

  const span = version?.parses ? version.graph.nodes.find(({ id }) => id === selected)?.span : undefined;
  useAction("step.add", add, editable);
  useAction("step.suggest", suggest, one && hasOutput);
  useAction("step.insert", () => begin({ kind: "add", site: { before } }), editable && before !== undefined);
  useAction("step.open", () => openForm(node), step !== undefined);
  useAction("step.code", () => span && reveal(span), span !== undefined);
  useAction("step.rename", () => begin({ kind: "rename", node }), one && hasOutput);
  useAction("step.describe", () => begin({ kind: "describe", node }), one);
  useAction("step.connect", () => begin({ kind: "connect", node }), one && Boolean(step?.inputs.length));
  useAction("step.disconnect", () => begin({ kind: "disconnect", node }), one && input !== undefined);
  useAction("step.result", () => edits.setResult({ node, port: 0 }), one && hasOutput && !step.isResult);
  useAction("step.copy", () => edits.copy(selection), selection.length > 0 && Boolean(version?.parses));
  useAction("step.cut", () => edits.cut(selection), some);
  useAction("step.paste", (occasion) => edits.paste(readText(), position(occasion)), editable && !link);
  useAction("step.duplicate", () => edits.duplicate(selection), some);
  useAction(
    "step.delete",
    () => (link && before ? edits.disconnect(before) : edits.remove(selection)),
    some || (editable && link !== undefined),
  );
  useAction("step.menu", openMenu);

  /** With nothing selected, an arrow starts at the first step in view. */
  function next({ key }: Occasion) {
    const current = selection.at(-1);
    if (current) return neighbour(layout, current, directionOf(key));
    const top = -flow.getViewport().y / flow.getZoom();
    return layout.shape.ids.find((id) => (layout.positions[id]?.y ?? top) >= top) ?? layout.shape.ids.at(-1);
  }
  const go = (occasion: Occasion) => select(next(occasion) ?? selection.at(-1));
  function extend(occasion: Occasion) {
    const added = next(occasion);
    if (added) selectMany([...selection.filter((id) => id !== added), added]);
  }
  const hasSteps = drawing.steps.length > 0;
  useAction("canvas.up", go, hasSteps);
  useAction("canvas.down", go, hasSteps);
  useAction("canvas.left", go, hasSteps);
  useAction("canvas.right", go, hasSteps);
  useAction("canvas.extend", extend, hasSteps);
  useAction("canvas.find", () => begin({ kind: "find" }), hasSteps);
  useAction("canvas.selectAll", () => selectMany(layout.shape.ids), hasSteps);
}
