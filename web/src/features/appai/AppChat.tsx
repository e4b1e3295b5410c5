import { EyeOff, GitCompareArrows, Sparkles, SquareDashedMousePointer } from "lucide-react";
import { useMemo } from "react";
import type { Picked } from "@/appkit/protocol";
import type { Draft } from "@/core/draft/draft";
import { Empty } from "@/ui/Status";
import { spell } from "../apps/places";
import { ItemChat } from "../chat/ItemChat";
import type { Chip } from "../chat/unsent";
import { Welcome } from "../chat/Welcome";
import { chipOf, Mentions } from "../mentions/mentions";
import { Decision } from "./Proposal";

const longestHint = 24;

/** Its text names it for the user alone: the model is told only where it was written. */
export function elementChip({ tag, file, line, text }: Picked): Chip {
  const hint = text && `“${text.slice(0, longestHint)}${text.length > longestHint ? "…" : ""}”`;
  const label = [tag, hint, file && spell({ file, line })].filter(Boolean).join(" ").slice(0, 200);
  return chipOf({
    kind: "element",
    id: tag,
    path: file?.slice(0, 500),
    line: line && Math.trunc(line),
    label,
  });
}

export function AppChat({ draft }: { draft: Draft }) {
  const subject = useMemo(() => ({ id: draft.id, draft, Decision }), [draft]);
  return (
    <ItemChat
      {...{ subject, Mentions }}
      welcome={<AppWelcome />}
      placeholder="Say what the app should show or do…"
      ask={() => ({ mode: "agent" })}
    />
  );
}

function AppWelcome() {
  return (
    <Welcome
      promises={[
        [EyeOff, "The model sees the code. It sees the preview only when you share it."],
        [SquareDashedMousePointer, "Pick an element in the preview to ask about it."],
        [GitCompareArrows, "Each change is built, and you apply or discard it part by part."],
      ]}
    >
      <Empty icon={Sparkles} tone="accent" title="What should this app do?">
        The copilot writes the page and its back end, over your pipelines, scripts and workflows.
      </Empty>
    </Welcome>
  );
}
