import { useEffect, useMemo } from "react";
import type { Node } from "@/api/schema";
import type { Draft } from "@/core/draft/draft";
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

/** Long enough to stay out of the way of the next key's check, and short enough to be saved with the typing. */
const pinDelay = 150;

/** Places the steps. That is done again only when the graph's shape changes, which most keystrokes leave alone. */
export function useLayout({ steps, links }: Drawing): Layout {
  const { open, reviewing, editable } = useEditor();
  const placement = placementOf(open.draft.id);
  // A proposal may be older than the user's last move.
  const drafted = reviewing ? (open.checker.store.getState().graph?.nodes ?? []) : [];
  const stored = useShared({ ...storedPlaces(steps), ...storedPlaces(drafted) });
  const shape = useShared({
    ids: steps.map(({ id }) => id),
    links: links.map(({ from, to }) => ({ from, to })),
  });
  const positions = useShared(useMemo(() => placement.place(shape, stored), [placement, shape, stored]));

  useEffect(() => {
    const unpinned = Object.entries(positions).filter(([id]) => !stored[id]);
    placement.remember(Object.fromEntries(unpinned));
    if (unpinned.length === 0 || !editable) return;
    return pinWithTyping(open.draft, placement.unpinned);
  }, [open, placement, positions, stored, editable]);

  return useMemo(() => ({ shape, positions }), [shape, positions]);
}

function storedPlaces(steps: Pick<Node, "id" | "position">[]): Positions {
  return Object.fromEntries(steps.flatMap(({ id, position }) => (position ? [[id, position]] : [])));
}

/** Adds places to whatever edit is waiting to be saved, without making an edit of its own. */
function pinWithTyping(draft: Draft, move: Positions): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  async function pin() {
    const { files, sync } = draft.state;
    if (sync === "saved") return;
    const pinned = await lang.edit({ files, move });
    draft.carry(files, pinned.files["layout.json"] ?? "");
  }
  function schedule() {
    clearTimeout(timer);
    // Code that does not parse cannot be pinned, and the next edit tries again.
    timer = setTimeout(() => pin().catch(() => {}), pinDelay);
  }
  schedule();
  const unsubscribe = draft.store.subscribe(({ files }, before) => files !== before.files && schedule());
  return () => {
    unsubscribe();
    clearTimeout(timer);
  };
}
