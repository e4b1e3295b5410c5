import { create } from "zustand";

/** Whether the history is open, and at which version; by default the latest. */
export const useShownHistory = create<{ open: boolean; version?: number }>(() => ({ open: false }));

/** Opens the history of the pipeline that is in the editor. */
export function showHistory(version?: number) {
  useShownHistory.setState({ open: true, version });
}

export function hideHistory() {
  useShownHistory.setState({ open: false, version: undefined });
}
