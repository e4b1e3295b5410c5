import { useSyncExternalStore } from "react";
import { usePreferences } from "./preferences";

const darkSystem = matchMedia("(prefers-color-scheme: dark)");

function onSystemChange(listener: () => void) {
  darkSystem.addEventListener("change", listener);
  return () => darkSystem.removeEventListener("change", listener);
}

export function useIsDark(): boolean {
  const systemIsDark = useSyncExternalStore(onSystemChange, () => darkSystem.matches);
  return usePreferences(({ theme }) => (theme === "system" ? systemIsDark : theme === "dark"));
}
