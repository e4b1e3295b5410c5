import type { NodeChangeset } from "@xyflow/react";
import { useRef, useState } from "react";
import { useAction } from "@/core/actions/registry";
import { useEditor } from "../editor/context";
import type { StepFlowNode } from "./StepNode";
import type { Link } from "./steps";

/** What the pointer selects: some steps, which the whole editor hears of, or else one link. */
export function useSelecting(links: Link[]) {
  const { selection, selectMany } = useEditor();
  const [linkId, setLinkId] = useState<string>();
  if (linkId && selection.length > 0) setLinkId(undefined);
  // A box is kept here while it is drawn, or the form of its first step would open and resize the canvas.
  const [boxed, setBoxed] = useState<string[]>();
  const box = useRef<string[]>(undefined);

  function selectLink(id: string | undefined) {
    setLinkId(id);
    selectMany([]);
  }
  useAction("canvas.deselect", () => selectLink(undefined));

  function setBox(ids: string[] | undefined) {
    box.current = ids;
    setBoxed(ids);
  }

  return {
    steps: boxed ?? selection,
    link: links.find(({ id }) => id === linkId),
    selectLink,
    startBox: () => setBox([]),
    endBox() {
      if (box.current) selectMany(box.current);
      setBox(undefined);
    },
    apply(changes: NodeChangeset<StepFlowNode>) {
      const toggles = changes.getByType("select");
      if (toggles.length === 0) return;
      const ids = new Set(box.current ?? selection);
      for (const { id, selected } of toggles) ids[selected ? "add" : "delete"](id);
      (box.current ? setBox : selectMany)([...ids]);
    },
  };
}
