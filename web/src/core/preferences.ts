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
  persist((): Preferences => ({ theme: "system", panes: "canvas", sidebarOpen: true, chatOpen: true }), {
    name: "headrace.preferences",
  }),
);

/** Brings the code into view, if it is not. */
export function showCode() {
  usePreferences.setState(({ panes }) => ({ panes: panes === "canvas" ? "both" : panes }));
}

usePreferences.subscribe(({ theme }) => {
  document.documentElement.dataset.theme = theme;
});
