import { Hammer } from "lucide-react";
import { Button } from "@/ui/Button";
import styles from "../chat/Chat.module.css";
import type { Modes } from "../chat/ModeSwitch";
import { useAsk } from "../chat/queries";
import type { TurnProps } from "../chat/subject";
import { type Mode, usePanel } from "./panel";

export const modes: Modes<Mode> = {
  agent: {
    label: "Agent",
    note: "Answers, and edits once you allow it",
    prompt: "Ask a question, or say what you want…",
  },
  plan: { label: "Plan", note: "Writes a plan, and changes nothing", prompt: "Say what to plan…" },
};

/** Follows a plan, which the user may have edited since. */
export function BuildPlan({ turn, isLast }: TurnProps) {
  const ask = useAsk({ id: turn.chat });
  const plan = turn.calls?.findLast(({ artifact }) => artifact)?.artifact;
  if (!isLast || turn.mode !== "plan" || turn.state !== "answered" || !plan) return null;
  function build() {
    usePanel.setState({ mode: "agent" });
    ask.mutate({ request: `Read the document “${plan?.title}”, and build what it plans.` });
  }
  return (
    <div className={styles.actions}>
      <Button variant="primary" icon={Hammer} isPending={ask.isPending} onPress={build}>
        Build this plan
      </Button>
    </div>
  );
}
