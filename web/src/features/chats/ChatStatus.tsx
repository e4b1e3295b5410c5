import { Hand, Loader, Unplug } from "lucide-react";
import type { WorkspaceChat } from "@/api/schema";
import { Badge } from "@/ui/Status";
import type { Mark } from "../canvas/looks";

export const chatMarks: Partial<Record<WorkspaceChat["status"], Mark>> = {
  running: { word: "Working", icon: Loader, tone: "accent" },
  waiting: { word: "Waiting for you", icon: Hand, tone: "warning" },
  interrupted: { word: "Interrupted", icon: Unplug, tone: "warning" },
};

export function ChatStatus({ chat }: { chat: WorkspaceChat }) {
  const mark = chatMarks[chat.status];
  return (
    mark && (
      <Badge tone={mark.tone} icon={mark.icon}>
        {mark.word}
      </Badge>
    )
  );
}
