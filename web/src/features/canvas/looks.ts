import {
  ArrowDownWideNarrow,
  Box,
  CircleAlert,
  CircleDashed,
  CirclePause,
  CircleX,
  Cloud,
  Columns3,
  Database,
  FileDown,
  FileSpreadsheet,
  Fingerprint,
  Funnel,
  History,
  Layers,
  ListStart,
  Loader,
  type LucideIcon,
  Merge,
  Minus,
  Pencil,
  Plus,
  Shuffle,
  Sigma,
  SquareFunction,
  TableProperties,
  TextCursorInput,
  TriangleAlert,
} from "lucide-react";
import type { Node, NodeDiff } from "@/api/schema";
import type { Tone } from "@/ui/Status";
import type { Activity, Step } from "./steps";

export interface Mark {
  word: string;
  icon: LucideIcon;
  tone: Tone;
}

export const changeMarks: Record<NodeDiff["kind"], Mark> = {
  added: { word: "Added", icon: Plus, tone: "success" },
  changed: { word: "Changed", icon: Pencil, tone: "warning" },
  rewired: { word: "Rewired", icon: Shuffle, tone: "accent" },
  renamed: { word: "Renamed", icon: TextCursorInput, tone: "accent" },
  removed: { word: "Removed", icon: Minus, tone: "danger" },
};

const statusMarks: Partial<Record<Step["status"], Mark>> = {
  error: { word: "Error", icon: CircleAlert, tone: "danger" },
  incomplete: { word: "Incomplete", icon: CircleDashed, tone: "warning" },
  blocked: { word: "Blocked", icon: CirclePause, tone: "neutral" },
};

const activityMarks: Record<Activity, Mark> = {
  failed: { word: "Failed", icon: CircleX, tone: "danger" },
  running: { word: "Running", icon: Loader, tone: "accent" },
  stale: { word: "Stale", icon: History, tone: "neutral" },
};

const warningMark: Mark = { word: "Warning", icon: TriangleAlert, tone: "warning" };

/** Returns the one state of a step that matters most, if it has any. */
export function markOf({
  status,
  change,
  activity,
  warning,
}: Pick<Step, "status" | "change" | "activity" | "warning">): Mark | undefined {
  if (change) return changeMarks[change];
  if (activity === "failed") return activityMarks.failed;
  if (statusMarks[status]) return statusMarks[status];
  if (warning && activity !== "running") return warningMark;
  return activity && activityMarks[activity];
}

// Decoration only: an operation that matches nothing here gets the plain box.
const operationIcons: [RegExp, LucideIcon][] = [
  [/_database$/, Database],
  [/_cloud_storage$|_api$/, Cloud],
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

export function iconOf({ op }: { op: string }): LucideIcon {
  return operationIcons.find(([pattern]) => pattern.test(op))?.[1] ?? Box;
}

/** A step inside a chain of calls has no name, and goes by its operation. */
export function titleOf({ outputs, op }: Pick<Node, "outputs" | "op">): string {
  return outputs.flatMap(({ name }) => name || []).join(", ") || op;
}
