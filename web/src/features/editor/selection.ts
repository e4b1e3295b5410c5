import { useMemo, useState } from "react";
import { useShared } from "@/core/useShared";
import type { Version } from "./version";

export interface Selection {
  /** The selected steps, the latest last. */
  selection: string[];
  /** The step whose settings and rows are on show: the selection, if that is one step. */
  selected?: string;
  select(id: string | undefined): void;
  selectMany(ids: string[]): void;
  /** Selects a step, and asks its form to take the focus. */
  openForm(id: string): void;
  /** A new object for each such request. */
  formRequest?: object;
  /** Selects the step at the code's cursor. That opens no form, which would push the code away. */
  follow(id: string): void;
  showsForm: boolean;
}

interface Chosen {
  ids: string[];
  showsForm: boolean;
  formRequest?: object;
}

/** A step may be selected a moment before the version holds it, and stops being so when it is gone. */
export function useSelection(version: Version | undefined): Selection {
  const [{ ids, showsForm, formRequest }, setChosen] = useState<Chosen>({ ids: [], showsForm: false });
  const present = useMemo(() => {
    if (ids.length === 0) return ids;
    const steps = [...(version?.graph.nodes ?? []), ...(version?.review?.diff.steps ?? [])];
    const known = new Set(steps.map(({ id }) => id));
    return ids.filter((id) => known.has(id));
  }, [ids, version]);
  const selection = useShared(present);

  const [methods] = useState(() => ({
    select: (id: string | undefined) => setChosen({ ids: id ? [id] : [], showsForm: Boolean(id) }),
    selectMany: (chosen: string[]) => setChosen({ ids: chosen, showsForm: chosen.length === 1 }),
    openForm: (id: string) => setChosen({ ids: [id], showsForm: true, formRequest: {} }),
    follow: (id: string) => setChosen((chosen) => ({ ids: [id], showsForm: chosen.showsForm })),
  }));
  // A step that comes back, as by an undo, must not take the focus for a request that is long past.
  const [had, setHad] = useState(selection);
  if (had !== selection) {
    setHad(selection);
    if (formRequest && selection.length === 0 && had[0] === ids[0]) setChosen({ ids, showsForm });
  }

  return useMemo(
    () => ({
      ...methods,
      selection,
      selected: selection.length === 1 ? selection[0] : undefined,
      showsForm,
      formRequest,
    }),
    [methods, selection, showsForm, formRequest],
  );
}
