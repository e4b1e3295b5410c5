import { create } from "zustand";
import { createJSONStorage, persist } from "zustand/middleware";
import type { StartedTemplate } from "@/api/schema";

interface Guide {
  started?: StartedTemplate;
  /** The one that has its items. */
  workspace?: string;
  step: number;
}

/** The template whose steps this tab is following. */
export const useGuide = create<Guide>()(
  persist((): Guide => ({ step: 0 }), {
    name: "headrace.guide",
    storage: createJSONStorage(() => sessionStorage),
  }),
);
