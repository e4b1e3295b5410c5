import type { ModelInfo } from "@/api/schema";
import { capitalised } from "@/core/format";

/** Stands for no setting, since a choice in a list needs an id. */
export const usualEffort = "usual";

const titles: Record<string, string> = { [usualEffort]: "Model’s own", none: "Off", xhigh: "Extra high" };

export const effortTitle = (effort: string) => titles[effort] ?? capitalised(effort);

export const effortOptions = ({ efforts }: ModelInfo) =>
  [usualEffort, ...efforts].map((id) => ({ id, label: effortTitle(id) }));

export const effortPatch = ({ id }: ModelInfo, effort: string) => ({
  model: id,
  effort: effort === usualEffort ? "" : effort,
});
