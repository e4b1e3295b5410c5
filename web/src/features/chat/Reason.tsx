import type { Turn } from "@/api/schema";
import { Notice } from "@/ui/Status";

/** Why a turn ended without an answer or a change. */
export function Reason({ turn: { state, message } }: { turn: Turn }) {
  const tone = state === "failed" ? "danger" : state === "declined" ? "warning" : "neutral";
  return <Notice tone={tone}>{message}</Notice>;
}
