import { Dot } from "lucide-react";
import type { Turn } from "@/api/schema";
import { formatCount } from "@/core/format";
import { Disclosure } from "@/ui/Disclosure";
import { Spinner } from "@/ui/Status";
import styles from "./Chat.module.css";
import { isActive } from "./transcript";

const writing: Partial<Record<NonNullable<Turn["mode"]>, string>> = {
  build: "Writing steps…",
  command: "Writing the change…",
  regenerate: "Rewriting the code…",
  describe: "Writing a description…",
  document: "Writing the documentation…",
  agent: "Working…",
  step: "Writing the step…",
};

/** What a running turn is doing now. */
export function doingOf({
  mode = "build",
  partial,
  html,
  reasoning,
  activity,
  calls,
  searching,
}: Turn): string {
  if (calls?.at(-1)?.question) return "Waiting for your approval in the chat…";
  if (searching) return "Searching the web…";
  if (mode === "auto") return "Reading your message…";
  if (partial || html || activity || calls) return writing[mode] ?? "Answering…";
  return reasoning ? "Thinking…" : "Waiting for the model…";
}

export function Doing({ turn }: { turn?: Turn }) {
  return (
    <p className={styles.working}>
      <Spinner /> {turn ? doingOf(turn) : "Sending…"}
    </p>
  );
}

/** What a turn has done, in words: in full while it works, and folded away after. */
export function Activity({ turn }: { turn: Turn }) {
  if (!turn.activity) return null;
  const list = (
    <ol className={styles.activity} aria-label="Progress">
      {turn.activity.map((words, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the list only grows, and may repeat itself
        <li key={index}>
          <Dot />
          <span>{words}</span>
        </li>
      ))}
    </ol>
  );
  if (isActive(turn)) return list;
  return (
    <Disclosure title={`What it did · ${formatCount(turn.activity.length, "action")}`}>{list}</Disclosure>
  );
}
