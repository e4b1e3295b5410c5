import {
  ArrowDownWideNarrow,
  Box,
  CircleAlert,
  CircleDashed,
  Columns3,
  Database,
  FileDown,
  FileSpreadsheet,
  Fingerprint,
  Funnel,
  Layers,
  ListStart,
  type LucideIcon,
  Merge,
  Minus,
  Pencil,
  Plus,
  Shuffle,
  Sigma,
  SquareFunction,
  TableProperties,
} from "lucide-react";
import type { NodeDiff } from "@/api/schema";
import type { Tone } from "@/ui/Status";
import type { Step } from "./steps";

export interface Mark {
  word: string;
  icon: LucideIcon;
  tone: Tone;
}

const changeMarks: Record<NodeDiff["kind"], Mark> = {
  added: { word: "Added", icon: Plus, tone: "success" },
  changed: { word: "Changed", icon: Pencil, tone: "warning" },
  rewired: { word: "Rewired", icon: Shuffle, tone: "warning" },
  removed: { word: "Removed", icon: Minus, tone: "danger" },
};

/** Returns the one state of a step that matters most, if it has any. */
export function markOf({ node, change, runFailed }: Step): Mark | undefined {
  if (change) return changeMarks[change];
  if (runFailed) return { word: "Failed", icon: CircleAlert, tone: "danger" };
  if (node.status === "error") return { word: "Error", icon: CircleAlert, tone: "danger" };
  if (node.status === "incomplete") return { word: "Incomplete", icon: CircleDashed, tone: "warning" };
  if (node.status === "blocked") return { word: "Blocked", icon: CircleDashed, tone: "neutral" };
  return undefined;
}

// Decoration only: an operation that matches nothing here gets the plain box.
const operationIcons: [RegExp, LucideIcon][] = [
  [/^(read|scan|from)_/, FileSpreadsheet],
  [/^(write|sink)_/, FileDown],
  [/filter|^drop_n/, Funnel],
  [/join/, Merge],
  [/^group_by/, Sigma],
  [/^sort|_k$/, ArrowDownWideNarrow],
  [/^with_|^cast|^fill_/, SquareFunction],
  [/^select|^drop|rename/, Columns3],
  [/^(head|tail|slice|limit|sample)/, ListStart],
  [/^unique/, Fingerprint],
  [/^concat|stack/, Layers],
  [/pivot|^explode/, TableProperties],
  [/^sql/, Database],
];

export function iconOf({ op }: Step["node"]): LucideIcon {
  return operationIcons.find(([pattern]) => pattern.test(op))?.[1] ?? Box;
}

/** A step inside a chain of calls has no name, and goes by its operation. */
export function titleOf({ outputs, op }: Step["node"]): string {
  return outputs.flatMap(({ name }) => name || []).join(", ") || op;
}
