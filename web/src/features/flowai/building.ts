import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import { usePreferences } from "@/core/preferences";

/** Where the user is in a workflow's step-by-step builder. The outline itself is in the workflow. */
interface Building {
  isOpen?: boolean;
  /** The node that is being described, written or reviewed. */
  current?: string;
  /** Its instructions are to take the focus. */
  wantsFocus?: boolean;
  /** The nodes that follow it, while several are written in a row. */
  queue?: string[];
  /** The turn that writes it. */
  turn?: string;
}

const useAll = create<Record<string, Building>>()(
  persist(() => ({}), { name: "headrace.builders", storage: createJSONStorage(() => sessionStorage) }),
);

const closed: Building = {};

export const useBuilding = (item: string) => useAll((all) => all[item] ?? closed);

export function changeBuilding(item: string, change: Building) {
  useAll.setState((all) => ({ [item]: { ...all[item], ...change } }));
}

/** The builder takes the chat's place. */
export function openBuilder(item: string, current?: string) {
  usePreferences.setState({ chatOpen: false });
  changeBuilding(item, { isOpen: true, ...(current && { current, wantsFocus: true }) });
}
