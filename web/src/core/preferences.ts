import { create } from "zustand";
import { persist } from "zustand/middleware";
import { phone, useMediaQuery } from "./useMediaQuery";

export type Theme = "system" | "light" | "dark";
export type Panes = "canvas" | "both" | "code";
export type ChatMode = "auto" | "chat" | "agent" | "build";

interface Preferences {
  theme: Theme;
  panes: Panes;
  sidebarOpen: boolean;
  chatOpen: boolean;
  chatMode: ChatMode;
  minimapOpen: boolean;
}

/** How this browser likes the page. public/theme.js reads the theme from the same entry. */
export const usePreferences = create<Preferences>()(
  persist(
    (): Preferences => ({
      theme: "system",
      panes: "canvas",
      sidebarOpen: true,
      chatOpen: !matchMedia(phone).matches,
      chatMode: "auto",
      minimapOpen: !matchMedia(phone).matches,
    }),
    {
      name: "headrace.preferences",
    },
  ),
);

/** Brings the code into view, if it is not. */
export function showCode() {
  usePreferences.setState(({ panes }) => ({ panes: panes === "canvas" ? "both" : panes }));
}

/** Such a window has room for the sidebar or the chat beside the editor, and the chat comes first. */
const narrow = "(width < 1240px)";

export function useSidebarShown(): boolean {
  const isNarrow = useMediaQuery(narrow);
  return usePreferences(({ sidebarOpen, chatOpen }) => sidebarOpen && !(isNarrow && chatOpen));
}

export function toggleSidebar() {
  usePreferences.setState(({ sidebarOpen, chatOpen }) =>
    matchMedia(narrow).matches && chatOpen
      ? { sidebarOpen: true, chatOpen: false }
      : { sidebarOpen: !sidebarOpen },
  );
}

usePreferences.subscribe(({ theme }) => {
  document.documentElement.dataset.theme = theme;
});
