import { createContext, useContext } from "react";

/** Whose model settings are meant, and where the API has them. */
export const scopePaths = {
  server: "/api/server/model",
  workspace: "/api/model",
  own: "/api/my/model",
} as const;

export type Scope = keyof typeof scopePaths;

/** Outside the settings dialog, a choice is the user's own. */
export const ScopeContext = createContext<Scope>("own");

export const useScope = () => useContext(ScopeContext);
