import {
  Ban,
  CircleCheck,
  CircleX,
  Clock,
  Hourglass,
  Loader,
  Moon,
  RotateCw,
  SkipForward,
  Unplug,
} from "lucide-react";
import type { RunSummary } from "@/api/schema";
import type { Mark } from "../canvas/looks";
import type { RunStep } from "./queries";

export type RunStatus = RunSummary["status"] | RunStep["status"];

/** How each status of a run or a step is told. */
export const runMarks: Record<RunStatus, Mark> = {
  queued: { word: "Queued", icon: Clock, tone: "neutral" },
  running: { word: "Running", icon: Loader, tone: "accent" },
  retrying: { word: "Retrying", icon: RotateCw, tone: "warning" },
  waiting: { word: "Waiting", icon: Hourglass, tone: "warning" },
  sleeping: { word: "Sleeping", icon: Moon, tone: "accent" },
  succeeded: { word: "Succeeded", icon: CircleCheck, tone: "success" },
  skipped: { word: "Skipped", icon: SkipForward, tone: "neutral" },
  failed: { word: "Failed", icon: CircleX, tone: "danger" },
  cancelled: { word: "Cancelled", icon: Ban, tone: "neutral" },
  interrupted: { word: "Interrupted", icon: Unplug, tone: "warning" },
  missed: { word: "Missed", icon: Clock, tone: "danger" },
};

export function isUnderWay(status: string | undefined): boolean {
  return ["queued", "running", "retrying", "waiting", "sleeping"].includes(status ?? "");
}
