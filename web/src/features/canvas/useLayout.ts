import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo, useState } from "react";
import type { Node } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
import { codeOf } from "@/core/draft/files";
import { lang } from "@/core/lang/client";
import { useShared } from "@/core/useShared";
import { useEditor } from "../editor/context";
import type { Positions } from "./geometry";
import type { Shape } from "./layout";
import { placementOf } from "./placement";
import type { Drawing } from "./steps";

export interface Layout {
  shape: Shape;
  positions: Positions;
}

/** The layout library is large, and a pipeline whose steps have their places never needs it. */
const tidyingQuery = {
  queryKey: ["tidying"],
  queryFn: () => import("./tidy"),
  structuralSharing: false,
  throwOnError: true,
};

/** Long enough to stay out of the way of the next key's check. */
const pinDelay = 200;

/** Places the steps. That is done again only when the graph's shape changes, which most keystrokes leave alone. */
export function useLayout(wanted: Drawing): { drawing: Drawing; layout: Layout } {
  const { steps, links } = wanted;
  const { open, reviewing, editable } = useEditor();
  const placement = placementOf(open.draft.id);
  // A proposal may be older than the user's last move.
  const drafted = reviewing ? (open.checker.store.getState().graph?.nodes ?? []) : [];
  const stored = useShared({ ...storedPlaces(steps), ...storedPlaces(drafted) });
  const shape = useShared({
    ids: steps.map(({ id }) => id),
    links: links.map(({ from, to }) => ({ from, to })),
  });
  const near = useMemo(() => placement.place(shape, stored), [placement, shape, stored]);
  const hasIslands = shape.ids.some((id) => !near[id]);
  const { data: tidying } = useQuery({ ...tidyingQuery, enabled: hasIslands || steps.length === 0 });
  const positions = useShared(
    useMemo(
      () => (hasIslands && tidying ? tidying.placeIslands(shape, near) : near),
      [hasIslands, tidying, shape, near],
    ),
  );
  const drawing = hasIslands && !tidying ? placedPart(wanted, near) : wanted;

  const [firstCode] = useState(codeOf(open.draft.state.files));
  useEffect(() => {
    const unpinned = Object.entries(positions).filter(([id]) => !stored[id]);
    placement.remember(Object.fromEntries(unpinned));
    // Typing from before the canvas was shown is long saved, and showing it must be no edit.
    if (unpinned.length === 0 || !editable || codeOf(open.draft.state.files) === firstCode) return;
    return pinWithTyping(open.draft, placement.unpinned);
  }, [open, placement, positions, stored, editable, firstCode]);

  return { drawing, layout: useMemo(() => ({ shape, positions }), [shape, positions]) };
}

function placedPart(drawing: Drawing, placed: Positions): Drawing {
  const { steps, links } = drawing;
  return {
    ...drawing,
    steps: steps.filter(({ id }) => placed[id]),
    links: links.filter(({ to }) => placed[to]),
  };
}

function storedPlaces(steps: Pick<Node, "id" | "position">[]): Positions {
  return Object.fromEntries(steps.flatMap(({ id, position }) => (position ? [[id, position]] : [])));
}

/** Stores places as a part of what has just been typed. After any other change they wait for the next edit. */
function pinWithTyping(draft: Draft, move: Positions): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  async function pin() {
    const { files, typing } = draft.state;
    if (!typing) return;
    const pinned = await lang.edit({ files, move });
    if (
      !draft.state.typing ||
      files !== draft.state.files ||
      JSON.stringify(pinned.files) === JSON.stringify(files)
    )
      return;
    draft.carry(files, pinned.files["layout.json"] ?? "");
    draft.type(codeOf(files));
  }
  function schedule() {
    clearTimeout(timer);
    // If it fails, the places are still stored with the next edit.
    timer = setTimeout(() => pin().catch(() => {}), pinDelay);
  }
  schedule();
  const unsubscribe = draft.store.subscribe(({ files }, before) => files !== before.files && schedule());
  return () => {
    unsubscribe();
    clearTimeout(timer);
  };
}
