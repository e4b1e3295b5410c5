import { create } from "zustand";
import { persist } from "zustand/middleware";

export type Theme = "system" | "light" | "dark";
export type Panes = "canvas" | "both" | "code";

interface Preferences {
  theme: Theme;
  panes: Panes;
  sidebarOpen: boolean;
  chatOpen: boolean;
}

/** How this browser likes the page. public/theme.js reads the theme from the same entry. */
export const usePreferences = create<Preferences>()(
  persist((): Preferences => ({ theme: "system", panes: "both", sidebarOpen: true, chatOpen: true }), {
    name: "headrace.preferences",
  }),
);

usePreferences.subscribe(({ theme }) => {
  document.documentElement.dataset.theme = theme;
});
