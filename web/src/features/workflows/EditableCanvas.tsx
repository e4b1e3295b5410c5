import { useMutation, useQuery } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { useMemo, useState } from "react";
import type { Diff, Graph, Node, StepPlace } from "@/api/schema";
import { type Occasion, useAction } from "@/core/actions/registry";
import { copyText, readText } from "@/core/clipboard";
import { lang } from "@/core/lang/client";
import ContextMenu from "../canvas/ContextMenu";
import { Outdated } from "../canvas/Controls";
import type { Point } from "../canvas/geometry";
import { elementId } from "../canvas/Surface";
import { languagesQuery } from "../scripts/languages";
import { type Edit, useEditing } from "./context";
import { childrenOf, holdsBranches, holdsSteps, isLabel, start } from "./layout";
import { Palette } from "./Palette";
import { draw } from "./steps";
import { useStale } from "./useStale";
import { type Gestures, WorkflowCanvas } from "./WorkflowCanvas";

function placeOf(graph: Graph, { id, parent = "" }: Node): StepPlace {
  return { parent, index: childrenOf(graph, parent).findIndex((node) => node.id === id) };
}

/** Where a new step goes: after the selected one, or first in it if that is a branch or an empty container. */
function placeAfter(graph: Graph, selected: string | undefined): StepPlace {
  const node = graph.nodes.find(({ id }) => id === selected);
  if (!node || node.id.startsWith("/") || node.parent?.startsWith("/"))
    return { parent: "", index: selected === start ? 0 : childrenOf(graph, "").length };
  if (isLabel(node) || (holdsSteps(node) && !node.children?.length && node.op !== "aiagent"))
    return { parent: node.id, index: 0 };
  const { parent, index } = placeOf(graph, node);
  return { parent, index: index + 1 };
}

/** Where an arrow key takes a step: past its neighbour, into the container below it, or out of its own. */
function placeToward(graph: Graph, node: Node, key = ""): StepPlace | undefined {
  const { parent, index } = placeOf(graph, node);
  const siblings = childrenOf(graph, parent).filter(({ id }) => !id.endsWith("/default"));
  const byId = (id: string | undefined) => graph.nodes.find((other) => other.id === id);
  const [earlier, later] = node.op === "branch" ? ["ArrowLeft", "ArrowRight"] : ["ArrowUp", "ArrowDown"];
  if (key === earlier) return index > 0 ? { parent, index: index - 1 } : undefined;
  if (key === later) return index < siblings.length - 1 ? { parent, index: index + 2 } : undefined;
  if (node.op === "branch") return undefined;
  if (key === "ArrowRight") {
    const next = siblings[index + 1];
    const inside = next && (holdsSteps(next) ? next.id : holdsBranches(next) && next.children?.[0]);
    return inside ? { parent: inside, index: 0 } : undefined;
  }
  const holder = byId(parent)?.op === "branch" ? byId(byId(parent)?.parent) : byId(parent);
  return holder && placeOf(graph, holder);
}

interface Props {
  diff?: Diff;
  /** Where a step is being added, which the settings may ask for too. */
  adding?: StepPlace;
  setAdding(place: StepPlace | undefined): void;
}

/** The editor's canvas, with the actions on steps bound to the selection. */
export function EditableCanvas({ diff, adding, setAdding }: Props) {
  const { draft, graph, checked, editable, edit, selected, select, openForm, reveal, tests } = useEditing();
  const { diagnostics } = checked;
  const records = diff ? undefined : tests.records;
  const stale = useStale(tests.run?.id, checked.request.files);
  const { data: languages } = useQuery(languagesQuery);
  const steps = useMemo(
    () => draw(graph, { diagnostics, diff, records, stale, languages }),
    [graph, diagnostics, diff, records, stale, languages],
  );
  const [menu, setMenu] = useState<Point>();
  const { mutate: attempt } = useMutation({ mutationFn: (act: () => Promise<unknown>) => act() });
  const make = (wanted: Edit, then?: (id: string) => void) =>
    attempt(async () => {
      const { node } = await edit(wanted);
      if (node) then?.(node);
    });

  const gestures: Gestures = {
    add: setAdding,
    addBranch: (step) => make({ add_branch: step }, openForm),
    move: (node, to) => make({ move: { node, to } }),
    open: openForm,
    menu: setMenu,
    paste: (text) => make({ paste: { text, at: placeAfter(graph, selected) } }, select),
  };

  const node = graph.nodes.find(({ id }) => id === selected);
  const id = selected ?? "";
  const isStep = node !== undefined && !isLabel(node);
  const movable =
    editable && node !== undefined && !node.parent?.startsWith("/") && !/^\/|\/default$/.test(id);
  const branching = graph.nodes.find(
    (other) => holdsBranches(other) && (other === node || other.id === node?.parent),
  );
  const copy = async () =>
    copyText((await lang.workflow_copy({ files: draft.state.files, nodes: [id] })).text);
  async function remove() {
    await edit({ remove: [id] });
    select(node?.op === "branch" ? node.parent : (node?.inputs[0]?.node ?? node?.parent ?? start));
  }
  function move({ key }: Occasion) {
    const to = node && placeToward(graph, node, key);
    if (!to) return;
    gestures.move(id, to);
    if (node.op === "branch") select(`${to.parent}/${to.index - Number(key === "ArrowRight")}`);
  }
  function openMenu() {
    const { left = 0, bottom = 0 } =
      document.getElementById(elementId(selected ?? start))?.getBoundingClientRect() ?? {};
    setMenu({ x: left + 100, y: bottom });
  }
  useAction("step.add", () => setAdding(placeAfter(graph, selected)), editable);
  useAction("step.insert", () => node && setAdding(placeOf(graph, node)), movable && isStep);
  useAction(
    "step.branch",
    () => branching && gestures.addBranch(branching.id),
    editable && branching !== undefined,
  );
  useAction("step.open", () => openForm(id), selected !== undefined);
  useAction(
    "step.code",
    () => node && reveal({ start: node.span.start, end: node.span.start }),
    node !== undefined,
  );
  useAction("step.rename", () => openForm(id, "id"), movable && isStep);
  useAction("step.move", move, movable);
  useAction("step.copy", () => attempt(copy), isStep);
  useAction("step.cut", () => attempt(() => copy().then(remove)), editable && isStep);
  useAction("step.paste", () => attempt(() => readText().then(gestures.paste)), editable);
  useAction("step.duplicate", () => make({ duplicate: id }, select), movable && isStep);
  useAction("step.delete", () => attempt(remove), editable && node !== undefined && !id.endsWith("/default"));
  useAction("step.menu", openMenu, editable);

  return (
    <ReactFlowProvider>
      <WorkflowCanvas {...{ steps, selected, select }} gestures={editable ? gestures : undefined} inEditor>
        {!checked.graph && <Outdated />}
      </WorkflowCanvas>
      {adding && <Palette at={adding} onClose={() => setAdding(undefined)} />}
      {menu && <ContextMenu of={node ? "steps" : "canvas"} at={menu} onClose={() => setMenu(undefined)} />}
    </ReactFlowProvider>
  );
}
