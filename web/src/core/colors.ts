import { useSyncExternalStore } from "react";
import { usePreferences } from "./preferences";

/** Resolves colour tokens as they are inside an element, for a picture that has no style sheet. */
export function resolveColors(within: HTMLElement, tokens: string[]): string[] {
  const probe = within.appendChild(document.createElement("span"));
  const colors = tokens.map((token) => {
    probe.style.color = `var(${token})`;
    return getComputedStyle(probe).color;
  });
  probe.remove();
  return colors;
}

const darkSystem = matchMedia("(prefers-color-scheme: dark)");

function onSystemChange(listener: () => void) {
  darkSystem.addEventListener("change", listener);
  return () => darkSystem.removeEventListener("change", listener);
}

export function useIsDark(): boolean {
  const systemIsDark = useSyncExternalStore(onSystemChange, () => darkSystem.matches);
  return usePreferences(({ theme }) => (theme === "system" ? systemIsDark : theme === "dark"));
}
